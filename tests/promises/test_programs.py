"""A program written against a release's functions, classes, arguments, flags or JSON fields keeps working."""

import gzip
import json
import pkgutil
import shlex
import shutil
from pathlib import Path

import pytest
from promises import record
from promises.releases import RELEASES, cut_to, each_release, recorded

from lanecurve import ballots, ed25519

# Lines of the released manuals that broke on purpose, and what holds instead. CHANGELOG.md has each.
UPGRADES = {
    "assert not shared[~ok].any()": "assert shared[~ok].any(axis=1).all()",  # random bytes, not zeros
    # These compare a whole result, which has gained fields.
    'results["chair"] == {"answered": 1, "blank": 10, "spoiled": 0, "totals": {"Oak": 1, "Elm": 0}}': (
        'results["chair"].items() >= dict(answered=1, blank=10, spoiled=0, totals=dict(Oak=1, Elm=0)).items()'
    ),
    '"weight": 2, "totals": {"pool": 2}}': '"weight": 2, "totals": {"pool": 2}, "blank": 0}',
}


def call_breaks(old, new):
    """The ways in which a call that suited the `old` parameters could fail, or change, with the `new`."""
    now = {parameter["name"]: parameter for parameter in new}
    for place, before in enumerate(old):
        name, after = before["name"], now.get(before["name"])
        if before["kind"] == "VAR_KEYWORD":
            continue  # test_the_keywords_of_ballots tries what it took
        if after is None:
            yield f"{name} is gone"
        elif before["kind"] != "KEYWORD_ONLY" and (new.index(after), after["kind"]) != (
            place,
            before["kind"],
        ):
            yield f"{name} has moved"
        elif "default" in before and before["default"] != after.get("default"):
            yield f"{name} has another default"
    for name in now.keys() - {parameter["name"] for parameter in old}:
        if "default" not in now[name] and not now[name]["kind"].startswith("VAR_"):
            yield f"{name} is newly required"


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        (lambda a, b=1, *, c=2, d=3: 0, []),
        (lambda a, b=1: 0, ["c is gone"]),
        (lambda a, *, b=1, c=2: 0, ["b has moved"]),
        (lambda a, b=1, *, c=3: 0, ["c has another default"]),
        (lambda a, b=1, *, c=2, d: 0, ["d is newly required"]),
    ],
)
def test_each_kind_of_break_is_noticed(changed, expected):
    old = record.parameters_of(lambda a, b=1, *, c=2: 0)
    assert list(call_breaks(old, record.parameters_of(changed))) == expected


@each_release()
def test_names_and_signatures(release):
    breaks = []
    for name, old in recorded(release, "names").items():
        try:
            value = pkgutil.resolve_name(name)
        except AttributeError:
            breaks.append(f"{name} is gone")
            continue
        if isinstance(old, list):
            breaks += [f"{name}: {text}" for text in call_breaks(old, record.parameters_of(value))]
        elif old is not None and value != old:
            breaks.append(f"{name} has another value")
    assert breaks == []


@each_release()
def test_flags_and_their_values(release):
    for command, old in recorded(release, "flags").items():
        new = record.flags_of(command)
        assert old.keys() - new.keys() == set(), command
        for flag, values in old.items():
            assert set(values) - set(new[flag]) == set(), flag


def correct_null_choices(counts, totals):
    """In 0.1.0's election, three voters who weigh 5 in all chose the park, and later sent a null choice.

    It refused those ballots. They are blank ones, which replace the earlier votes.
    """
    counts["unreadable_vote"] -= 3
    counts["superseded"] += 3
    totals["park"] -= 5


def corrected_rejects(rejects):
    """In place of each null choice, its voter's ballot that used to count is rejected."""
    keys = [line.partition(",")[0] for line in Path("ballots.csv").read_text(encoding="utf-8").splitlines()]
    rejected = {reject["row"] for reject in rejects}
    for reject in rejects:
        if reject["category"] == "unreadable_vote":
            (row,) = {row for row, key in enumerate(keys) if key == keys[reject["row"]]} - rejected
            reject.update(row=row, line=row + 1, category="superseded")
    return sorted(rejects, key=lambda reject: reject["row"])


@each_release()
@pytest.mark.parametrize("command", record.RUNS)
def test_the_keywords_of_ballots(release, command, monkeypatch):
    """A report's options are keywords, so an old report can be used to repeat its run."""
    monkeypatch.chdir(release)
    old = recorded(release, f"{command}-report")
    keywords = old["options"] | {"rules": old["rules"], "rejects": None, "report": None, "scheduler": None}
    roll = {"roll": "roll.csv"} if command == "tally" else {}
    report = getattr(ballots, command)(source="ballots.csv", **roll, **keywords)
    if (release.name, command) == ("0.1.0", "tally"):
        correct_null_choices(old["counts"], old["totals"])
    assert cut_to(report.to_dict(), old) == old


@each_release()
@pytest.mark.parametrize("command", record.RUNS)
def test_outputs_only_gain_fields(release, command, tmp_path, monkeypatch):
    def files_in(folder):
        rejects = (folder / f"{command}-rejects.jsonl").read_text(encoding="utf-8").splitlines()
        return [recorded(folder, f"{command}-report"), *map(json.loads, rejects)]

    monkeypatch.chdir(release)
    new = [record.write_outputs(command, tmp_path), *files_in(tmp_path)]
    old = [recorded(release, "runs")[command], *files_in(release)]
    if (release.name, command) == ("0.1.0", "tally"):
        correct_null_choices(old[0]["printed"], old[0]["printed"]["totals"])
        correct_null_choices(old[1]["counts"], old[1]["totals"])
        old[2:] = corrected_rejects(old[2:])
    assert cut_to(new, old) == old


@each_release()
def test_bench_records_keep_their_fields(release):
    old, new = recorded(release, "bench"), json.loads(record.run_command(*record.BENCH)[1])
    assert new["format_version"] == old["format_version"]
    old_types, new_types = ([{k: type(v) for k, v in r.items()} for r in d["records"]] for d in (old, new))
    assert new_types[0].items() >= old_types[0].items()


@each_release()
def test_the_examples_of_its_manual(release, tmp_path_factory, monkeypatch):
    for page, blocks in recorded(release, "examples")["python"].items():
        monkeypatch.chdir(tmp_path_factory.mktemp("page"))
        namespace = {"__name__": "__main__"}
        for number, block in enumerate(blocks, 1):
            for old, new in UPGRADES.items():
                block = block.replace(old, new)
            exec(compile(block, f"{release.name}'s {page}, example {number}", "exec"), namespace)


def write_the_files_that_commands_name():
    archive = next(Path(__file__).parents[2].glob("[np]*/**/6-village.bel"))
    Path("notebooks").mkdir()
    for name in "notebooks/6-village.bel", "today.bel", "yesterday.bel":
        shutil.copy(archive, name)
    secrets, keys = ed25519.generate(5)
    signatures = ed25519.sign(secrets, b'{"choice":1}')
    rows = (
        f'{bytes(k).hex()},"{{""choice"":1}}",{bytes(s).hex()}\n'
        for k, s in zip(keys, signatures, strict=True)
    )
    table = "".join(["public_key,message,signature\n", *rows]).encode()
    Path("ballots.csv.gz").write_bytes(gzip.compress(table))
    Path("ballots").mkdir()
    Path("ballots/part-1.csv").write_bytes(table)
    Path("roll.csv").write_text("\n".join(["public_key", *(bytes(key).hex() for key in keys)]))


@pytest.mark.slow
@each_release()
def test_the_commands_of_its_manual(release, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.chdir(tmp_path)
    write_the_files_that_commands_name()
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        earlier = RELEASES[: RELEASES.index(release)]
        tried = [command for other in earlier for command in recorded(other, "examples")["commands"]]
        for command in recorded(release, "examples")["commands"]:
            if command in tried and command.startswith("bench"):  # these take a minute
                continue
            words = shlex.split(command.replace("tcp://127.0.0.1:8786", cluster.scheduler_address))
            has_rejects = "sample/ballots.csv" in words
            assert record.run_command(*words)[0] == int(has_rejects), command
