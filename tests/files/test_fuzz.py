"""Damaged files are either refused with a message, or work."""

import random
import re
from pathlib import Path

import pytest

from mlpstep.cli import main
from mlpstep.files import sources

ASSETS = Path(__file__).parents[2] / "assets"
NETWORKS = [*sorted(Path(sources.__file__).parent.rglob("*.toml")), ASSETS / "homework.toml"]
VALUES = [
    *b'0 -1 1 2 0.5 1e308 -1e308 1e-320 nan inf 99999999999999999999 true "" "x" "relu" "softmax"'.split(),
    *b'"step" [] [0] [[]] [[1]] [1,"a"] [[1,2],[3]] {} {a=1} 1979-05-27 "\\u001b[2J" "circle"'.split(),
]
SCRAPS = [b"", b"\n", b",", b";", b'"', b"[", b"]", b"=", b"\0", b"\xff", b"\t", b"-", b"e9", b"[[layer]]\n"]
KEYS = b"units seed spread grid classes batch_size optimizer l1 l2 bias weights samples noise format".split()


def damaged(content, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        pattern, new = chance.choice(
            [
                (rb"(?<== ).*|\w+$", chance.choice(VALUES)),
                (rb"-?[\d.]+", chance.choice(VALUES)),
                (rb"(?s).", chance.choice(SCRAPS)),
                (rb".*\n", b""),
                (rb"\n", b"\n%b = %b\n" % (chance.choice(KEYS), chance.choice(VALUES))),
            ]
        )
        start, stop = chance.choice([each.span() for each in re.finditer(pattern, content)] or [(0, 0)])
        content = content[:start] + new + content[stop:]
    return content


def statuses(originals, name, commands, seed, capsys):
    chance = random.Random(seed)
    for _ in range(60):
        name.write_bytes(damaged(chance.choice(originals).read_bytes(), chance))
        command, *options = chance.choice(commands).split()
        status = main([command, str(name), *options])
        printed, said = capsys.readouterr()
        assert "\x1b" not in printed + said
        assert status != 2 or name.name in said
        yield status


@pytest.mark.parametrize("seed", range(4))
def test_a_damaged_network_file(seed, tmp_path, capsys):
    commands = ["trace --zoom layer", "trace --json", "train --epochs 2", "export"]
    assert {0, 2} <= set(statuses(NETWORKS, tmp_path / "net.toml", commands, seed, capsys))


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_table(seed, tmp_path, capsys):
    assert {0, 2} <= set(
        statuses([ASSETS / "fruit.csv"], tmp_path / "t.csv", ["train --epochs 1"], seed, capsys)
    )
