"""A CSV file as people save one, down to named columns of text. Nothing is left out without a note."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, zip_longest

from charset_normalizer import from_bytes

from mlpstep.core.errors import InputError, count, quoted, suggest
from mlpstep.core.network import MAX_SAMPLE_NUMBERS, MAX_SAMPLES, MAX_UNITS, check_limit
from mlpstep.files.sources import read_bytes, user_path

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_DELIMITERS = "\t;,| "  # a comma may also be a decimal mark, so the others get the first say
_LOOK_AHEAD = 60
_NUMBER = re.compile(r"[-+\u2212]?(?=[.,]?\d)[\d.,'\s]+(?:[eE][-+]?\d+)?")


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


@dataclass(frozen=True)
class Cells:
    names: list[str]
    columns: list[tuple[str, ...]]
    rows: list[int]
    """Each one's number in the file, as a spreadsheet shows it."""
    positions: list[int]
    has_header: bool
    delimiter: str
    notes: list[str]

    def place(self, row: int | None, column: int) -> str:
        name = f" ({self.names[column][:40]})" if self.has_header else ""
        return ("" if row is None else f"row {self.rows[row]:,}, ") + f"column {self.positions[column]}{name}"

    def find(self, wanted: str) -> int:
        """A column, by its name or else its number."""
        folded = [name.casefold() for name in self.names]
        matches = [n for n, name in enumerate(self.names) if name == wanted]
        matches = matches or [n for n, name in enumerate(folded) if name == wanted.strip().casefold()]
        if len(matches) > 1:
            raise InputError(
                "target", f"{len(matches)} columns are called {quoted(wanted)}", "Give its number."
            )
        if matches:
            return matches[0]
        if wanted.isdecimal() and int(wanted[:9]) in self.positions:
            return self.positions.index(int(wanted[:9]))
        remedy = (
            suggest(wanted, self.names[:30])
            if self.has_header
            else f"Give a number, up to {self.positions[-1]}."
        )
        raise InputError("target", f"there is no column {quoted(wanted)}", remedy)


def read_cells(source: str) -> Cells:
    decoded = from_bytes(read_bytes(user_path(source)), cp_isolation=_ENCODINGS, threshold=0.5).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("", "this is not a text file", "Save it from the spreadsheet as CSV.")
    delimiter = max(_DELIMITERS, key=lambda each: _regularity(text, each))
    rows, cells = _parse(text, delimiter)
    if not cells:
        raise InputError("", "the file is empty", "Give one row for each sample.")
    start = _first_data_row(cells)
    has_header = (
        start > 0
        and _filled(cells[start - 1]) >= max(1, _filled(cells[start]) - 1)
        and _is_header(cells[start - 1], cells[start])
    )
    above = start - has_header
    notes = [
        f"{count(above, 'line')} above the {'header' if has_header else 'data'} taken as a title."
    ] * bool(above)
    header, body, rows = cells[start - 1] if has_header else [], cells[start:], rows[start:]
    if header and header[0].startswith("#") and len(header) > 1:  # as NumPy writes it
        header = (
            header[1:]
            if header[0] == "#" and delimiter == " "
            else [header[0].removeprefix("# "), *header[1:]]
        )
    _check_widths(header, body, rows)
    pairs = zip_longest(header, zip_longest(*body, fillvalue=""), fillvalue="")
    kept = [(n, name.strip(), column or ("",) * len(body)) for n, (name, column) in enumerate(pairs, 1)]
    kept = [(n, name, column) for n, name, column in kept if name or any(map(str.strip, column))]
    names = [" ".join(name.split()) or f"column {n}" for n, name, _ in kept]
    return Cells(
        names, [tuple(each) for *_, each in kept], rows, [n for n, *_ in kept], has_header, delimiter, notes
    )


def _reader(text: str, delimiter: str) -> "csv.Reader":  # type: ignore[name-defined]
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _regularity(text: str, delimiter: str) -> int:
    """How many of the first rows split into the usual number of cells, if that is two or more."""
    try:
        rows = [
            row for row in islice(_reader(text[:200_000], delimiter), _LOOK_AHEAD) if "".join(row).strip()
        ]
    except csv.Error:
        return 0
    widths = Counter(len(row) for row in rows if len(row) > 1 and any(map(looks_numeric, row)))
    return (
        2 * max(widths.values(), default=0)
        + (2 * len(rows) // 10 if delimiter in "\t;" and widths else 0)
        - (delimiter == " ")
    )


def _parse(text: str, delimiter: str) -> tuple[list[int], list[list[str]]]:
    numbers, rows, total, number = [], [], 0, 0
    try:
        for number, row in enumerate(_reader(text, delimiter), 1):
            if (row and row[0].strip()) or "".join(row).strip():
                numbers.append(number)
                rows.append(row)
                total += len(row)
                if (
                    total > MAX_SAMPLE_NUMBERS
                    or len(rows) > MAX_SAMPLES + _LOOK_AHEAD
                    or len(row) > 2 * MAX_UNITS
                ):
                    limits = f"{MAX_SAMPLES:,} rows, {MAX_UNITS:,} inputs and {MAX_SAMPLE_NUMBERS:,} cells"
                    raise InputError(
                        f"row {number:,}", f"the file is over the limit of {limits}", "Make it smaller."
                    )
    except csv.Error as error:
        raise InputError(
            f"row {number + 1:,}", f"this is not CSV ({error})", "Look for an unclosed quote."
        ) from None
    return numbers, rows


def _filled(row: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _numeric(row: list[str]) -> int:
    return sum(map(looks_numeric, row))


def _first_data_row(cells: list[list[str]]) -> int:
    """The first that has about as many numbers as most rows do."""
    head = cells[:_LOOK_AHEAD]
    usual = Counter(filter(None, map(_numeric, head))).most_common(1)
    if not usual:
        raise InputError(
            "", "no numbers were found", "Give a row for each sample, with commas between cells."
        )
    first = next(
        n
        for n, row in enumerate(head)
        if 2 * _numeric(row) >= usual[0][0] and _filled(row) > min(1, usual[0][0] - 1)
    )
    # A broken first row must come to light as one, and not pass for the header or a title.
    width = len(head[first])
    while first and len(above := head[first - 1]) == width and _filled(above) > 1:
        has_header_above = (
            first > 1 and _filled(head[first - 2]) == width > 2 and not _numeric(head[first - 2])
        )
        if not (_numeric(above) or has_header_above):
            break
        first -= 1
    following = head[first + 1 :]
    return first + bool(following and _is_numbered_header(head[first], following))


def _is_numbered_header(row: list[str], following: list[list[str]]) -> bool:
    """Columns called 0, 1, 2…, as pandas writes them; or years, say, beside a word where numbers belong."""
    numbers = [cell.strip() for cell in row if looks_numeric(cell)]
    counts_up = len(numbers) > 2 and all(each.isdecimal() for each in numbers)
    counts_up = counts_up and [int(each[:9]) - int(numbers[0][:9]) for each in numbers] == list(
        range(len(numbers))
    )
    if not counts_up:
        return False
    words = [n for n, cell in enumerate(row) if not looks_numeric(cell)]
    if words:
        return not any(n < len(other) and other[n] == row[n] for n in words for other in following)
    return not all(cell.strip().isdecimal() for other in following for cell in other) or len(numbers) > 4


def _is_header(row: list[str], data: list[str]) -> bool:
    return _filled(row) > 1 or not row[0].strip() or _filled(data) == 1


def _check_widths(header: list[str], body: list[list[str]], rows: list[int]) -> None:
    """A row that is too short shows later as an empty cell. One too long has a stray separator."""
    check_limit("", len(body), MAX_SAMPLES, "row")
    usual = Counter(map(len, body)).most_common(1)[0][0]
    if header and len(header) < usual and any("".join(row[len(header) :]).strip() for row in body):
        cause = f"the header has {count(len(header), 'cell')}, but the rows have {usual}"
        raise InputError(f"row {rows[0]:,}", cause, "Name every column. Decimal commas need ; between cells.")
    for number, row in zip(rows, body, strict=True):
        if len(row) > usual and "".join(row[usual:]).strip():
            cause = f"it has {count(len(row), 'cell')}, where other rows have {usual}"
            raise InputError(f"row {number:,}", cause, "Look for a stray separator or decimal comma.")
