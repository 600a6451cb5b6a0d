"""Tables in a terminal: users' text stays as it was written, and columns line up."""

from lanecurve._jobs import Table, as_text, shown_name


def test_text_that_looks_like_a_number_is_not_rewritten():
    names = ["007", "1e3", "1.50", "nan", "True", "1,000", str(2**80)]
    lines = as_text([Table("<>", [(name, name) for name in names])]).splitlines()
    assert [line.split() for line in lines] == [[name, name] for name in names]


def test_wide_and_combining_characters_line_up():
    table = Table(
        "<><", [("Option", "Total", ""), ("投票", "1", "#"), ("e\u0301", "1,000", "##")], "The end."
    )
    assert as_text([table]).splitlines() == [
        "Option  Total",
        "投票        1  #",
        "e\u0301       1,000  ##",
        "The end.",
    ]


def test_names_that_differ_by_a_space_look_different():
    rows = [(shown_name(name), "1") for name in ("a", " a", "a ", "")]
    assert as_text([Table("<>", rows)]).splitlines() == ["a     1", '" a"  1', '"a "  1', '""    1']


def test_a_table_without_rows_is_its_footer():
    assert as_text([Table("", [], "Elm is elected."), Table("<", [("Rows",)])]) == "Elm is elected.\n\nRows"
