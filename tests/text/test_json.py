"""The JSON scanner against Python's `json`, on seeded documents and on damaged copies of them."""

import itertools
import json as oracle
import random
import sys
import tracemalloc

import numpy as np
import pytest
from support.texts import ABSENT, json_verdict

from lanecurve import Messages, _native
from lanecurve._columns import Run, run_of
from lanecurve._text import json
from lanecurve._text.json import Fault, Kind

NAMES = ["a", "b", "c", "a.b", "", "é", "\U0001f5f3", "\ud83d", 'q"', "\0", "a" * 20]
PATHS = [
    "a",
    "b",
    "a.b",
    ("a", "b"),
    "a.b.c",
    "b.é",
    "\U0001f5f3",
    "\ud83d",
    'q"',
    "",
    "\0",
    "a" * 20,
    "absent",
]
PIECES = [
    *(bytes([byte]) for byte in b'"\\{}[],:-+.eE019 \t\r\n\f\0\x1f\x7f\x80\xc2\xe0\xed\xf4\xff/u'),
    *(b"\\u", b"\\ud83d", b"\\ude00", b"\\u0061", b"NaN", b"-Infinity", b"null", b'"a":0,', b"\xef\xbb\xbf"),
]
KINDS = {type(None): Kind.NULL, int: Kind.INTEGER, float: Kind.FLOAT, str: Kind.STRING}
KINDS |= {list: Kind.ARRAY, dict: Kind.OBJECT}


def rows(run):
    return list(Messages._of(run))


def faults(texts, **options):
    return json.scan(run_of(texts), objects_only=False, **options).faults.tolist()


def roots(texts):
    return json.scan(run_of(texts), objects_only=False).roots


def at_path(value, path):
    if isinstance(path, str):
        whole = at_path(value, (path,))
        return at_path(value, tuple(path.split("."))) if whole is ABSENT else whole
    for name in path:
        value = value.get(name, ABSENT) if isinstance(value, dict) else ABSENT
    return value


def kind_of(value):
    if isinstance(value, bool):
        return Kind.TRUE if value else Kind.FALSE
    return Kind.ABSENT if value is ABSENT else KINDS[type(value)]


def random_value(rng, depth):
    kind = rng.randrange(2, 10) if depth else rng.randrange(7)
    if kind >= 8:
        return {name: random_value(rng, depth - 1) for name in rng.sample(NAMES[: rng.choice([4, 99])], 3)}
    if kind == 7:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind >= 5:
        return "".join(rng.choices([*NAMES, "\\", "\n", "/", "€", "\ude00", "0" * 13], k=rng.randrange(6)))
    numbers = [rng.choice([-1, 1]) * 2 ** rng.choice([0, 9, 63, 64, 99]) + rng.randint(-1, 1), 1.5e-9, -0.25]
    return rng.choice([None, True, False, {}, numbers[0], numbers[0], *numbers])


def documents(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        value = {name: random_value(rng, 3) for name in rng.sample(NAMES, rng.randrange(6))}
        value = value if rng.random() < 0.8 else random_value(rng, 2)
        text = oracle.dumps(value, ensure_ascii=rng.random() < 0.6, indent=rng.choice([None, None, 0, "\t"]))
        text = text.encode(errors="backslashreplace")
        for _ in range(rng.choice([0, 0, 1, 1, 2])):
            at = rng.choice([0, 1, len(text), *(rng.randint(0, len(text)) for _ in range(9))])
            text = text[:at] + rng.choice([b"", *PIECES]) + text[at + rng.randrange(2) :]
        yield text


def assert_holds(values, wanted):
    """Check a column in every way that it can be read, down to its leaves."""
    assert values.kinds.tolist() == [kind_of(value) for value in wanted]
    built = [values.python(row) for row in range(values.count)]
    assert repr(built) == repr([None if value is ABSENT else value for value in wanted])
    strings = [value.encode(errors="surrogatepass") if type(value) is str else None for value in wanted]
    assert rows(json.strings(values)) == rows(json.strings(values, packed=True)) == strings
    assert json.strings(values, packed=True).data.tobytes() == b"".join(filter(None, strings))
    either = [
        b"%d" % value if type(value) is int else text for value, text in zip(wanted, strings, strict=True)
    ]
    assert rows(json.strings(values, integers=True)) == either
    small = [type(value) is int and -(2**63) <= value < 2**63 for value in wanted]
    numbers, ok = json.integers(values)
    assert ok.tolist() == small
    assert numbers.tolist() == [value if fits else 0 for value, fits in zip(wanted, small, strict=True)]
    for kind, items in (list, json.elements(values)), (dict, json.members(values)):
        assert items.counts.tolist() == [len(value) if type(value) is kind else -1 for value in wanted]
        containers = [(row, value) for row, value in enumerate(wanted) if type(value) is kind]
        assert items.rows.tolist() == [row for row, value in containers for _ in value]
        if len(items.rows):
            assert_holds(items.names or items.values, [item for _, value in containers for item in value])
            if kind is dict:
                assert_holds(items.values, [item for _, value in containers for item in value.values()])


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 42))]
)
def test_against_the_standard_library(seed):
    texts, allow_nan = list(documents(seed, 1200)), bool(seed % 2)
    wanted_faults, wanted = zip(*(json_verdict(text, allow_nan) for text in texts), strict=True)
    assert set(wanted_faults) >= {Fault.NONE, Fault.NOT_JSON, Fault.NOT_UTF8}
    scanned = json.scan(run_of(texts), PATHS, objects_only=False, allow_nan=allow_nan)
    assert scanned.faults.tolist() == list(wanted_faults)
    assert scanned.sizes.tolist() == [len(value) if type(value) in (list, dict) else 0 for value in wanted]
    assert_holds(scanned.roots, wanted)
    for path, found, again in zip(PATHS, scanned.fields, json.fields(scanned.roots, PATHS), strict=True):
        assert rows(found.run) == rows(again.run)
        assert_holds(found, [at_path(value, path) for value in wanted])


def test_every_byte_in_every_place():
    good = b'{"a":[-1.5e+3,0,true,null],"\\u0062":"\\n\xc3\xa9\xe2\x82\xac\xf0\x9f\x97\xb3","c":false}'
    texts = [good[:at] + bytes([byte]) + good[at + 1 :] for at in range(len(good)) for byte in range(256)]
    texts += [good[:at] for at in range(len(good))]
    assert faults(texts) == [json_verdict(text)[0] for text in texts]


def test_each_special_byte_at_each_distance_into_a_string():
    specials = [b'"', b"\\", b"\\\\", b'\\"', b"\x1f", b" ", b"\x7f", b"\x80", b"\xc3\xa9", b"\\ud83d\\uddf3"]
    texts = [b'"' + b"x" * i + s + b"y" * j + b'"' for s in specials for i in range(35) for j in (0, 7, 17)]
    assert_holds(roots(texts), [json_verdict(text)[1] for text in texts])


def test_escapes_that_follow_each_other_across_sixteen_bytes():
    runs = [b"".join(run) for run in itertools.product([b"\\", b'"', b"n", b"x", b"\n"], repeat=4)]
    texts = [b'"' + b"x" * i + run + b"y" * j + b'"' for run in runs for i in range(11, 18) for j in (0, 17)]
    assert faults(texts) == [json_verdict(text)[0] for text in texts]


def test_only_objects_pass_unless_asked():
    scanned = json.scan(run_of([b" {} ", b"[]", b"1", b"", None, b'{"a":1}x']), ["a"])
    assert scanned.faults.tolist() == [Fault.NONE] + [Fault.NOT_JSON] * 5
    assert rows(scanned.roots.run) == [b"{}"] + [None] * 5
    assert not scanned.fields[0].kinds.any()


def test_a_member_with_the_whole_dotted_name_wins():
    texts = [b'{"a":{"b":1},"a.b":2}', b'{"a.b":null,"a":{"b":3}}', b'{"a":{"b":4}}', b'{"a":[{"b":5}]}']
    dotted, exact = json.scan(run_of(texts), ["a.b", ("a", "b")]).fields
    assert rows(dotted.run) == [b"2", b"null", b"4", None]
    assert rows(exact.run) == [b"1", b"3", b"4", None]


@pytest.mark.parametrize("count", [2, 3, 16, 17, 18, 33, 100])
def test_a_repeated_name_in_any_two_places(count):
    rng = random.Random(count)
    names = [b"%d" % number for number in rng.sample(range(3 * count), count)]

    def document(names):
        return b'[{"x":{' + b",".join(b'"%s":{"x":0}' % name for name in names) + b"}}]"

    pairs = [(i, j) for i in range(count) for j in range(count) if i != j]
    texts = []
    for i, j in rng.sample(pairs, min(len(pairs), 400)):
        again = rng.choice([names[i], b"\\u%04x" % names[i][0] + names[i][1:]])
        texts.append(document([*names[:j], again, *names[j + 1 :]]))
    assert faults([*texts, document(names)]) == [Fault.REPEATS_FIELD] * len(texts) + [Fault.NONE]


def test_names_are_compared_by_what_they_stand_for():
    same = [
        ("é", "\\u00E9"),
        ("\U0001f5f3", "\\ud83d\\uddf3"),
        ("/", "\\/"),
        ("\\ud83d", "\\uD83D"),
        ("", ""),
    ]
    other = [("a", "A"), ("é", "e\u0301"), ("a", "a\\u0000"), ("\\ud83d", "\\ud83e"), ("\\\\n", "\\n")]
    texts = [f'{{"{a}":1,"{b}":2}}'.encode() for a, b in same + other]
    assert faults(texts) == [Fault.REPEATS_FIELD] * len(same) + [Fault.NONE] * len(other)


def test_the_limit_of_depth():
    def nested(depth):
        return [b"[" * depth + b"]" * depth, b'{"":' * depth + b"0" + b"}" * depth]

    assert faults([*nested(64), b'["' + b"[" * 99 + b'"]']) == [Fault.NONE] * 3
    assert faults([*nested(65), *nested(100_000), b"[" * 65]) == [Fault.TOO_DEEP] * 5


@pytest.mark.parametrize("setting", [0, 640])
def test_long_integers_under_any_interpreter_setting(setting):
    before = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(setting)
    try:
        assert json.loads(b"[-1" + b"0" * 4298 + b"7]") == [-(10**4299) - 7]
        assert json.exact_integer(b"9" * 641) == 10**641 - 1
        texts = [b"1" * 4300, b"1" * 4301, b"-" + b"1" * 4301, b"1" * 4301 + b".0"]
        assert faults(texts) == [Fault.NONE, Fault.NOT_JSON, Fault.NOT_JSON, Fault.NONE]
    finally:
        sys.set_int_max_str_digits(before)


def test_minus_zero_is_zero():
    assert rows(json.strings(roots([b"-0", b"10", b"-1", b'"-0"']), integers=True)) == [
        b"0",
        b"10",
        b"-1",
        b"-0",
    ]


def test_rows_with_too_many_items_are_counted_and_not_listed():
    items = json.elements(roots([b"[1,2,3]", b"[4,5]", b"{}", b"[]", b"[6]", b"[7,8,9]"]), most=2)
    assert (items.counts.tolist(), items.offsets.tolist()) == ([3, 2, -1, 0, 1, 3], [0, 0, 2, 2, 2, 3, 3])
    assert rows(items.values.run) == [b"4", b"5", b"6"]


def test_more_items_than_the_first_guess():
    items = json.elements(roots([oracle.dumps([n] * 500).encode() for n in range(3)]))
    assert json.integers(items.values)[0].tolist() == [0] * 500 + [1] * 500 + [2] * 500


@pytest.mark.slow
def test_a_hostile_line_takes_bounded_memory():
    members = b",".join(b'"%x":0' % number for number in range(1_500_000))
    run = run_of([b"{%s}" % members, b'{%s,"0":0}' % members, b'{"a":[' + b"0," * 8_000_000 + b"0]}"])
    tracemalloc.start()
    scanned = json.scan(run, ["a"])
    counts = json.elements(scanned.fields[0], most=10).counts
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert scanned.faults.tolist() == [Fault.NONE, Fault.REPEATS_FIELD, Fault.NONE]
    assert counts.tolist() == [-1, -1, 8_000_001]
    assert peak < 4.1 * run.lengths.max()


def test_loads_names_the_fault_and_its_line():
    with pytest.raises(json.Error, match="not JSON at line 3") as caught:
        json.loads(b'{\n"a": 1,\n}')
    assert (caught.value.fault, caught.value.position) == (Fault.NOT_JSON, 10)
    with pytest.raises(ValueError, match="ends at line 2 repeats"):
        json.loads(b'{"a": 1,\n"a": 1}\n')


@pytest.mark.parametrize("block", [1, 2, 17, 1 << 20])
def test_an_array_splits_alike_in_blocks_of_any_size(block):
    elements = [text for text in documents(7, 150) if json_verdict(text)[0] == Fault.NONE]
    data = b" [" + b",".join(elements) + b"]\n"
    splitter, places = json.ArraySplitter(), []
    for start in range(0, len(data), block):
        places += (start + splitter.feed(data[start : start + block])).tolist()
    assert [data[a + 1 : b] for a, b in itertools.pairwise(places)] == elements
    assert (splitter.depth, splitter.in_string) == (0, False)
    splitter.feed(b'[{"a\\"')
    assert (splitter.depth, splitter.in_string) == (2, True)


@pytest.mark.slow
def test_a_document_of_two_gibibytes_is_refused_unread():
    run = Run(np.zeros(2**31, np.uint8), np.zeros(1, np.int64), np.array([2**31], np.int64))
    options = {"objects_only": True, "allow_nan": False, "allow_repeats": True}
    found = _native.json.json_scan(run, run_of([b""]), np.ones(2, np.int64), **options)
    assert found[0].tolist() == [Fault.TOO_LARGE]


def test_no_rows():
    scanned = json.scan(run_of([]), ["a.b"])
    assert_holds(scanned.fields[0], [])


@pytest.mark.parametrize(("start", "length"), [(-1, 1), (0, 3), (3, -1), (0, -2), (2**63 - 1, 2**63 - 1)])
def test_a_span_outside_its_buffer_never_reaches_c(start, length):
    with pytest.raises(ValueError, match="inside their buffer"):
        json.scan(Run(np.zeros(2, np.uint8), np.array([start], np.int64), np.array([length], np.int64)))


def test_the_numbers_are_those_of_the_header():
    named = {f"LC_JSON_{member.name}": member for member in [*Kind, *Fault]}
    named["LC_JSON_NO_FAULT"] = named.pop("LC_JSON_NONE")
    named |= {"LC_JSON_MAX_DEPTH": json.MAX_DEPTH, "LC_JSON_MAX_DIGITS": json.MAX_DIGITS}
    assert {name: _native.constant(name) for name in named} == named
