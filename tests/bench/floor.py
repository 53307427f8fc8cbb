"""The least that Textual can do: an empty app with NumPy, whose keys update one coloured 60×20 Static."""

import sys

import numpy  # noqa: F401
from textual.app import App
from textual.content import Content
from textual.widgets import Static


class Floor(App):
    presses = 0

    def compose(self):
        yield Static("ready")

    def on_key(self):
        self.presses += 1
        colours = ("red", "green", "blue")
        rows = (
            Content.assemble(*((f"{self.presses + row:>19} ", colour) for colour in colours))
            for row in range(20)
        )
        self.query_one(Static).update(Content("\n").join(rows))


if __name__ == "__main__":
    sys.exit(Floor().run())
