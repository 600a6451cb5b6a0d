"""What users stored with a release opens, whole."""

import pickle
import subprocess
import sys

import pytest
from promises import record
from promises.releases import RELEASES, cut_to, recorded
from support.elections import child_environment

PICKLES = [
    pytest.param(release, name, id=f"{release.name}-{name}")
    for release in RELEASES
    for name in recorded(release, "pickles")
]


@pytest.mark.parametrize(("release", "name"), PICKLES)
def test_a_pickle_opens_and_can_be_stored_again(release, name):
    old = recorded(release, "pickles")[name]
    value = pickle.loads((release / "pickles" / f"{name}.pickle").read_bytes())
    for each in value, pickle.loads(pickle.dumps(value)):
        assert cut_to(record.contents_of(each), old) == old


def test_a_lost_or_changed_field_is_noticed():
    old = {"counts": {"rows": 2}, "rejects": [{"row": 1, "reason": "old words"}]}
    assert cut_to({"counts": {"rows": 2, "new": 0}, "rejects": [{"row": 1, "reason": "new"}]}, old) == old
    assert cut_to({"counts": {}, "rejects": old["rejects"]}, old) != old
    assert cut_to({"counts": {"rows": 3}, "rejects": old["rejects"]}, old) != old
    assert cut_to({"counts": {"rows": 2}, "rejects": []}, old) != old


def test_stored_reports_open_with_the_core_alone():
    extras = ["pyarrow", "cryptography", "jinja2", "msgspec", "tabulate", "python_calamine", "tqdm"]
    script = f"""
import pathlib, pickle, sys
sys.modules.update(dict.fromkeys({extras}))
for path in sys.argv[1:]:
    report = pickle.loads(pathlib.Path(path).read_bytes())
    assert report.to_dict()["counts"] == report.counts and "all rows" in repr(report)
"""
    paths = [path for release in RELEASES for path in release.glob("pickles/*-report.pickle")]
    assert len(paths) >= 5
    subprocess.run([sys.executable, "-c", script, *paths], check=True, env=child_environment())
