import pytest
from support.forms import signed_rows


@pytest.fixture
def signed():
    """Rows signed by PyNaCl. Arrow keeps values of up to 12 bytes inside their views."""
    return signed_rows([0, 1, 12, 13, 0, 64, 200, 5, 31, 32, 33, 129, 11])


@pytest.fixture
def even():
    """The same, with messages of one length."""
    return signed_rows([24] * 11)
