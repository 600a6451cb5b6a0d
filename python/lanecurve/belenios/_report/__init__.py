"""From a finished audit to what people and programs read: the `Audit`, its page and its rejects."""

from .audit import Audit, audit_document, audit_page
from .compose import Audited, audit_of, rejects_of

__all__ = ["Audit", "Audited", "audit_document", "audit_of", "audit_page", "rejects_of"]
