"""The keywords of `ballots`: their checks, and the run's own files."""

import inspect
import pathlib
import pickle
import pydoc

import numpy as np
import pytest
from support.elections import csv_text, jsonl_text, key, parquet_bytes, table, vote, write

from lanecurve import ballots

ROWS = [vote(1, "a"), vote(2, "b")]


@pytest.mark.parametrize("function", [ballots.verify, ballots.tally, ballots.count])
def test_help_shows_the_keywords(function):
    assert "rejects: str | os.PathLike[str] | None = None" in pydoc.render_doc(function)
    assert "call" not in inspect.signature(function).parameters
    assert pickle.loads(pickle.dumps(function)) is function


def test_the_report_records_every_keyword_that_can_change_a_result():
    others = {"source", "roll", "rules", "rejects", "report", "scheduler"}
    recorded = ballots.tally(table(ROWS), roll=None).to_dict()["options"]
    assert recorded.keys() == inspect.signature(ballots.tally).parameters.keys() - others


def test_the_options_of_a_report_repeat_its_run():
    options = {"roll": table([[key(1), "1.5"]], ["public_key", "weight"])}
    first = ballots.tally(table(ROWS), **options, weight_decimals=np.int64(1), exact_names=np.True_).to_dict()
    assert ballots.tally(table(ROWS), **options, **first["options"]).to_dict() == first


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rulez": "strict"}, TypeError, r"^tally\(\) got an unexpected keyword argument 'rulez'"),
        ({"no_weights": "false"}, TypeError, "^no_weights must be a bool, got str"),
        ({"smallest_group": True}, TypeError, "^smallest_group must be an integer, got bool"),
        ({"weight_decimals": 1.5}, TypeError, "^weight_decimals must be an integer, got float"),
        ({"election": 1.0}, TypeError, "^election must be a string or an integer"),
        ({"choice_field": None}, TypeError, "^choice_field must be a string, got NoneType"),
        ({"html": True}, TypeError, "^html must be a path"),
        ({"duplicates": None}, ballots.BallotError, "^--duplicates must be one of error, first, last"),
        ({"smallest_group": 0}, ballots.BallotError, "at least 1"),
        ({"weight_decimals": -1}, ballots.BallotError, "from 0 to 100"),
        ({"weight_decimals": 101}, ballots.BallotError, "from 0 to 100"),
        ({"weight_decimals": 2, "no_weights": True}, ballots.BallotError, "not both"),
        ({"weight_decimals": 2, "roll": None}, ballots.BallotError, "^--weight-decimals needs a --roll"),
        ({"public_key": np.zeros(32, np.uint8), "key_column": "k"}, ballots.BallotError, "not both"),
        ({"ssh_namespace": ""}, ballots.BallotError, "must not be empty"),
    ],
)
def test_a_bad_option_is_refused_before_any_file_is_opened(options, error, message):
    with pytest.raises(error, match=message):
        ballots.tally("absent.csv", **{"roll": "absent.txt", **options})


@pytest.mark.parametrize("outcomes", ["box/o.jsonl", "box/o.parquet"])
@pytest.mark.parametrize("voters", [1, 2])
def test_a_run_whose_own_files_lie_among_the_ballots_can_be_repeated(outcomes, voters):
    write("box/a.csv", csv_text(ROWS))
    options = {"rejects": "box/x.jsonl", "report": "box/r.json", "html": "box/p.html", "outcomes": outcomes}
    options["roll"] = write("box/roll.csv", "\n".join(key(voter + 1) for voter in range(voters)))
    first, second = (ballots.tally("box", **options).to_dict() for _ in range(2))
    assert (first, first["counts"]["counted"]) == (second, voters)


@pytest.mark.parametrize("option", ["rejects", "report", "outcomes", "html"])
@pytest.mark.parametrize(("name", "spell"), [("late.jsonl", jsonl_text), ("late.parquet", parquet_bytes)])
def test_an_output_cannot_hide_ballots(option, name, spell):
    write("box/a.csv", csv_text(ROWS[:1]))
    late = pathlib.Path(write(f"box/{name}", spell(ROWS[1:])))
    before = late.read_bytes()
    with pytest.raises(ballots.BallotError, match="would overwrite the input"):
        ballots.tally("box", roll=None, **{option: late})
    assert late.read_bytes() == before
