"""Every character beyond ASCII that mlpstep prints. A test keeps them out of all other modules."""

DELTA = "δ"
ETA = "η"
SIGMA = "σ"
SUM = "Σ"
PARTIAL = "∂"
Y_HAT = "ŷ"
PRIME = "′"
HALF = "½"
SQUARED = "²"
TRANSPOSED = "ᵀ"
MINUS = "−"
TIMES = "×"
DIVIDED = "÷"
DOT = "·"
ELEMENTWISE = "⊙"
ROOT = "√"
ABOUT = "≈"
AT_LEAST = "≥"
ELLIPSIS = "…"

RIGHT = "→"
LEFT = "←"
UP = "↑"
DOWN = "↓"
CRUMB = "›"
POINTER = "▸"
BACK_POINTER = "◂"
RIGHT_ANSWER = "✓"
WRONG_ANSWER = "✗"

POINTS = "○●◐"  # rows that want 0, that want 1, and both

RULE = "─"
BAR = "│"
AXIS = "┤"
BOX_PLOT = "─■┃"  # the whiskers, the middle half, the median
MARKER = "▲"
PLAYING = "▶"
SHADES = "·░▒▓█"
LEFT_BRACKET = "[⎡⎢⎣"  # for one row; then top, middle and bottom
RIGHT_BRACKET = "]⎤⎥⎦"
BORDER = "round"  # Textual's name for the frame of a dialog

PLOT_MARKER = "braille"  # plotext's name
POINT_MARKER = "•"
DOT_BITS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))  # by column, then row, within a cell

_SUBSCRIPTS = str.maketrans("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ")
_SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")

# Typed or pasted for a minus sign.
DASHES = "−–"


def subscript(index: int | str) -> str:
    return str(index).translate(_SUBSCRIPTS)


def superscript(index: int) -> str:
    return f"({index})".translate(_SUPERSCRIPTS)


def dots(bits: int) -> str:
    """The cell that has these `DOT_BITS` lit."""
    return chr(0x2800 + bits)
