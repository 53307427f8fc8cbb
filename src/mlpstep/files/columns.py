"""A CSV file's columns as numbers or as classes."""

import math
import re
from collections import Counter
from functools import cached_property
from unicodedata import normalize

import numpy as np

from mlpstep.core.errors import InputError, printable, quoted
from mlpstep.core.functions import Array
from mlpstep.files.cells import Cells, looks_numeric

_MISSING = {"", "na", "n/a", "nan", "null", "?", "-", "#n/a", "#value!", "#div/0!"}
_TRUTHS = {"true": "1", "false": "0"}
_GROUPED = r"[-+]?[1-9]\d{0,2}(?:\%s\d{3})+"
_MINUS = re.compile(r"\u2212")
_SPACED = re.compile(r"[-+\u2212]?\d{1,3}(?:[' \xa0\u202f]\d{3})+(?:[.,]\d*)?")


def _decimal_mark(cell: str) -> str:
    """The mark that this cell proves to be the decimal one, if it does."""
    if "," in cell and "." in cell:
        return max(",.", key=cell.rfind)
    for mark, other in (",.", ".,"):
        if mark in cell:
            is_grouped = re.fullmatch(_GROUPED % mark, cell)
            return mark if not is_grouped else other if cell.count(mark) > 1 else ""
    return ""


class Columns:
    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.notes: list[str] = []

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the file is seen to use."""
        some = (cell.strip() for column in self.cells.columns for cell in column[:2000])
        return {_decimal_mark(cell) for cell in some if looks_numeric(cell)} - {""}

    def numbers(self, column: int) -> Array:
        texts = self.cells.columns[column]
        if self.cells.delimiter == "," or "," not in self._marks:
            try:
                values = np.array(texts, float)
                if np.isfinite(values).all() and "_" not in "".join(texts):
                    return values
            except ValueError:
                pass  # cell by cell, then
        cleaned = [self._cleaned(text) for text in texts]
        mark = self._mark_of(column, cleaned)
        return np.array([self._number(text, mark, row, column) for row, text in enumerate(cleaned)])

    @staticmethod
    def _cleaned(text: str) -> str:
        text = text.strip()
        if text.isascii() and " " not in text and "'" not in text:
            return _TRUTHS.get(text.lower(), text)
        return _MINUS.sub("-", re.sub(r"['\s]", "", text) if _SPACED.fullmatch(text) else text)

    def _mark_of(self, column: int, texts: list[str]) -> str:
        own = Counter(_decimal_mark(text) for text in texts[:2000] if looks_numeric(text))
        del own[""]
        if marks := [mark for mark, _ in own.most_common(1)] or (len(self._marks) == 1 and list(self._marks)):
            return marks[0]
        row = next((n for n, text in enumerate(texts) if "," in text and looks_numeric(text)), None)
        if row is not None and self.cells.delimiter != ";":
            cause = f"the comma in {quoted(texts[row])} could mark decimals or thousands"
            raise InputError(
                self.cells.place(row, column), cause, "Save the numbers with a point, and no commas."
            )
        return "." if row is None else ","

    def _number(self, text: str, mark: str, row: int, column: int) -> float:
        other = "." if mark == "," else ","
        whole, _, rest = text.partition(mark)
        if other in text and other not in rest and re.fullmatch(_GROUPED % other, whole):
            text = text.replace(other, "")
        try:
            if (
                other not in text
                and "_" not in text
                and math.isfinite(value := float(text.replace(",", ".")))
            ):
                return value
        except ValueError:
            pass
        raise self._error(row, column, mixes_marks=other in text and looks_numeric(text))

    def _error(self, row: int, column: int, *, mixes_marks: bool = False) -> InputError:
        texts, place = self.cells.columns[column], self.cells.place(row, column)
        if not (text := texts[row].strip()):
            return InputError(place, "the cell is empty", "Fill it in, or delete the row.")
        if mixes_marks:
            return InputError(
                place, f"{quoted(text)} has another decimal mark than the rest", "Use one kind."
            )
        if any(map(looks_numeric, texts)):
            return InputError(place, f"{quoted(text)} is not a number", "Correct it, or delete the row.")
        remedy = "If it is the label, name it with --target. If not, code it as numbers or delete it."
        return InputError(place, f"{quoted(text)} is not a number", remedy)

    def is_text(self, column: int) -> bool:
        """A few words among many different numbers are typing errors, not names."""
        kinds = Counter(map(str.strip, self.cells.columns[column]))
        words = sum(
            times
            for text, times in kinds.items()
            if text.casefold() not in _MISSING and not looks_numeric(text)
        )
        return 10 * words > kinds.total()

    def names(self, column: int) -> list[str]:
        """Spellings that differ only in capitals, spaces or a full stop become the first of them."""
        texts = self.cells.columns[column]
        first: dict[str, str] = {}
        tidy = {text: " ".join(text.split()) for text in dict.fromkeys(texts)}
        for text, name in tidy.items():
            if name.casefold() in _MISSING - {"-"}:
                cause = f"{quoted(name)} stands for a missing label" if name else "the cell is empty"
                raise InputError(
                    self.cells.place(texts.index(text), column), cause, "Fill it in, or delete the row."
                )
            key = normalize("NFKC", name).rstrip(".")
            is_word = len(key) > 3 or key.casefold() in ("yes", "no")  # in a code like Aa, capitals count
            tidy[text] = first.setdefault(key.casefold() if is_word else key, name)
            if tidy[text] != name and not self.notes:
                self.notes.append(printable(f"{quoted(name)} is taken as {quoted(tidy[text])}."))
        return [tidy[text] for text in texts]
