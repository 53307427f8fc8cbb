"""Every colour in the app.

The background and plain text are the terminal's own, and the rest are mid-tones of the 256-colour
palette. That reads on dark and light terminals, and plain text costs no escape codes on a slow link.
Signs are blue and orange, which colour-blind eyes tell apart.
"""

from rich.style import Style

from mlpstep.walk import glyphs as g
from mlpstep.walk.text import Role

THEME = "ansi-dark"  # Textual's theme that leaves the terminal's colours alone

_LOOKS = {
    Role.PLAIN: "none",
    Role.STRONG: "bold",
    Role.DIM: "color(245)",
    Role.FAINT: "color(240)",
    Role.FOCUS: "bold reverse color(220)",
    Role.KEY: "bold color(178)",
    Role.POSITIVE: "color(39)",
    Role.NEGATIVE: "color(208)",
    Role.FAINT_POSITIVE: "color(24)",
    Role.FAINT_NEGATIVE: "color(94)",
    Role.DELTA: "color(171)",
    Role.GOOD: "color(35)",
    Role.BAD: "color(203)",
    Role.CURVE: "color(37)",
    Role.REGION: "color(29) on color(23)",
    Role.DIM_ON_REGION: "color(250) on color(23)",
    Role.KEY_ON_REGION: "bold color(220) on color(23)",
    Role.STRONG_ON_REGION: "bold color(231) on color(23)",
    Role.BAD_ON_REGION: "color(217) on color(23)",
    Role.SHADE_0: "color(245) on color(234)",
    Role.SHADE_1: "color(250) on color(238)",
    Role.SHADE_2: "color(255) on color(242)",
    Role.SHADE_3: "color(233) on color(248)",
    Role.SHADE_4: "color(233) on color(255)",
    Role.FILL_0: "color(234) on color(234)",
    Role.FILL_1: "color(238) on color(238)",
    Role.FILL_2: "color(242) on color(242)",
    Role.FILL_3: "color(248) on color(248)",
    Role.FILL_4: "color(255) on color(255)",
    # From low to high, and then for more classes.
    Role.MAP_0: "color(231) on color(130)",
    Role.MAP_1: "color(231) on color(94)",
    Role.MAP_2: "color(231) on color(237)",
    Role.MAP_3: "color(231) on color(24)",
    Role.MAP_4: "color(231) on color(26)",
    Role.MAP_5: "color(231) on color(22)",
    Role.MAP_6: "color(231) on color(54)",
    Role.MAP_7: "color(231) on color(58)",
}
STYLES = {role: Style.parse(look) for role, look in _LOOKS.items()}

DIALOG_CSS = f"""
Dialog {{
    align: center middle;
    background: ansi_default;
    #frame {{
        width: 78;
        max-width: 100%;
        height: auto;
        max-height: 100%;
        padding: 0 1;
        border: {g.BORDER} #d7af00;
        border-title-style: bold;
        border-subtitle-align: left;
        border-subtitle-color: ansi_default;
        background: ansi_default;
    }}
    .error {{ color: #ff5f5f; }}
    .label {{ color: #8a8a8a; }}
    Input, Choice {{ width: 1fr; height: 1; }}
    Input:focus, Choice:focus {{ color: #ffd700; }}
    Input > .input--cursor {{ color: #ffd700; background: ansi_default; text-style: reverse; }}
    Input > .input--selection {{ color: #ffd700; background: ansi_default; text-style: reverse; }}
    Input > .input--placeholder {{ color: #8a8a8a; text-style: none; }}
    .row {{ height: 1; }}
    .row .label {{ width: 20; }}
    #rows {{ height: auto; max-height: 18; scrollbar-size: 1 1; }}
}}
"""
