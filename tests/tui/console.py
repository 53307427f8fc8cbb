"""A pytest plugin for the poorest terminal: ASCII, with a row lost to tmux."""

from mlpstep import charset

charset.is_ascii = True  # before anything imports the glyphs
