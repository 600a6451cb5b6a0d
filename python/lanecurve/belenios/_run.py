"""One audit: pass the events through the stages, and write the report's files."""

import binascii
import functools
from collections.abc import Iterator
from contextlib import ExitStack, closing

from lanecurve._jobs import (
    BallotError,
    Content,
    Output,
    Tick,
    check_outputs,
    check_page,
    cluster_map,
    json_document,
    json_lines,
    progress,
    thread_map,
    write_outputs,
)

from ._archive import Archive, Event, Order, check_continues, opened, read_events
from ._ballots import BallotRules, Box, batches, check_batch
from ._problems import AuditLog
from ._report import Audit, Audited, audit_document, audit_of, audit_page, rejects_of
from ._setup import Setup, read_setup
from ._tally import Expected, Tally


def run(
    source: object, earlier: list[object], trackers: list[str], files: dict[str, str], scheduler: object
) -> Audit:
    outputs = {name: Output(f"--{name}", path) for name, path in files.items()}
    if "html" in outputs:
        check_page()
    with ExitStack() as stack:
        archive = stack.enter_context(opened("archive", source))
        copies = [
            stack.enter_context(opened("previous" if len(earlier) == 1 else f"previous {number}", copy))
            for number, copy in enumerate(earlier, 1)
        ]
        if not archive.can_reread:
            raise BallotError(
                f"{archive.name}: replaced ballots are read twice, so save the archive as a file"
            )
        inputs = [archive, *copies]
        check_outputs(
            list(outputs.values()), {a.name: a.descriptor for a in inputs if a.descriptor is not None}
        )
        with progress(archive.size, "ballots") as tick:
            audited = _Auditor(archive, copies).finish(scheduler, tick)
    audit = audit_of(audited, [each.summary() for each in inputs], trackers)
    contents: dict[str, Content] = {
        "rejects": json_lines(rejects_of(audited.count)),
        "report": json_document(audit_document(audit)),
        "html": [audit_page(audit)] if "html" in outputs else [],
    }
    write_outputs({output: contents[name] for name, output in outputs.items()})
    return audit


class _Auditor:
    def __init__(self, archive: Archive, earlier_copies: list[Archive]) -> None:
        self._archive, self._earlier_copies, self._log = archive, earlier_copies, AuditLog()
        self._order = Order(self._log)
        self._events = read_events(archive, self._log)
        self._hashes: list[bytes] = []  # of all events, if there are earlier copies to compare them with
        self._last_hash = b""
        self._late_ballots: list[tuple[Event, str]] = []
        self._event = self._next()

    def _next(self) -> Event | None:
        """The next event to check. One of a stage that is already over is refused and skipped."""
        for event in self._events:
            self._last_hash = event.hash
            if self._earlier_copies:
                self._hashes.append(event.hash)
            if (refusal := self._order.refusal(event)) is None:
                return event
            if event.type == "Ballot":
                event.data.clear()
                self._late_ballots.append((event, refusal))
            else:
                self._log.add(event.height, refusal)
        return None

    def _while(self, *types: str) -> Iterator[Event]:
        """The next events, as long as they are of these types. Without types, all that are left."""
        while self._event is not None and (not types or self._event.type in types):
            yield self._event
            self._event = self._next()

    def finish(self, scheduler: object, tick: Tick) -> Audited:
        setup, rules = Setup(), None
        for event in self._while("Setup"):
            setup = read_setup(event, self._log)
        if setup.election and setup.credentials:
            rules = BallotRules(setup.election, setup.credentials)

        box, done = Box(rules, self._log), 0
        tasks = (functools.partial(check_batch, batch) for batch in batches(box.casts(self._while("Ballot"))))
        with closing(
            thread_map(rules, tasks) if scheduler is None else cluster_map(scheduler, rules, tasks)
        ) as results:
            for verdicts in results:
                box.add(verdicts)
                tick(done := done + len(verdicts.records), int(verdicts.records["event"][-1]))

        def expected() -> Expected | None:
            if rules is None:
                return None
            count = box.count()
            return Expected(
                rules.credentials.weights[count.voters()], *box.encrypted_tally(rules, count, self._archive)
            )

        tally = Tally(setup, self._log)
        for event in self._while():
            tally.follow(event, expected)
            tick(done, self._archive.position)
        for event, refusal in self._late_ballots:
            box.refuse(event, refusal)
        for copy in self._earlier_copies:
            check_continues(self._hashes, copy, self._log)
        return Audited(
            self._order.stage, binascii.unhexlify(self._last_hash), setup, box.count(), tally, self._log
        )
