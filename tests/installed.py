"""`python -m tests.installed PROGRAM`: an installed copy has all its content, and opens every screen."""

import os
import subprocess
import sys
import tempfile

from tests.terminal import MLPSTEP, Terminal

if __name__ == "__main__":
    program = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MLPSTEP_HOME": folder, "LC_ALL": "C.UTF-8"}
        for command in ("list", "validate"):
            installed = subprocess.check_output([program, command], cwd=folder)
            assert installed == subprocess.check_output([*MLPSTEP, command])
        with Terminal([program], cwd=folder) as terminal:
            terminal.expect("[1 Step]")
            for tab in ("2 Train", "3 Build", "4 Practice", "5 Learn"):
                terminal.type(tab[0])
                terminal.expect(f"[{tab}]")
            terminal.type("G")
            terminal.expect("Glossary")
            terminal.type("\x03\x03")
            assert terminal.exit_status() == 0
    print("The installed copy works.")
