"""Find the header below a title, in delimited text or in a sheet."""

from .errors import TableError
from .wanted import Schema

LINES_SEARCHED = 100


class HeaderSearch:
    """Is shown the first lines of a table until one names every required column."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.first_data_line = 0  # the first that looked like a data row, if any did
        self.likeliest: list[str] = []  # the cells of the line that came nearest to being the header
        self._best_score = -1, False, 0

    def is_header(self, line: int, names: list[str]) -> bool:
        """Titles are dropped uncounted, so a data row above the header stops the run."""
        schema = self._schema
        found = sum(bool(column.matches(names)) for column in schema.required)
        if found == len(schema.required) and any(column.matches(names) for column in schema.columns):
            if self.first_data_line:
                raise TableError(
                    f"line {self.first_data_line} looks like a data row but is above the header on line "
                    f"{line}: put the header first"
                )
            return True
        score = found, not schema.data_row.search(" ".join(names).encode()), len(names)
        if score > self._best_score:
            self._best_score, self.likeliest = score, names
        return False

    def pass_over(self, line: int, text: bytes) -> None:
        if not self.first_data_line and self._schema.data_row.search(text):
            self.first_data_line = line

    def failure(self) -> TableError:
        """The error that says what the likeliest header lacks."""
        schema, names = self._schema, self.likeliest
        lacking = [column for column in schema.required or schema.columns if not column.matches(names)]
        absent = next((column for column in lacking if column.chosen), lacking[0])
        if schema.bare:
            advice = "a table of several columns needs a header"
        else:
            advice = "if the file has no header, give --no-header; see also --delimiter and --format"
        return TableError(f"{absent.absent(names)}; {advice}")


def needs_header(line: int, schema: Schema) -> TableError:
    """The error for a line of a bare list that has further cells. They are not shown: one may be a secret."""
    return TableError(
        f"line {line} has more than one value: a table of several columns needs a header that names "
        f"{schema.columns[0].name}"
    )
