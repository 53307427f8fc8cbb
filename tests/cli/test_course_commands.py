import io
import json

import pytest

from mlpstep.cli import main
from mlpstep.course.progress import Progress
from tests.course.test_progress import at, solve


def run(capsys, command):
    status = main(command.split())
    return status, *capsys.readouterr()


def test_check_as_json(capsys):
    status, out, _ = run(capsys, "check mazur loss_after=0.291027924 --json h1=0,5933")
    first, second = json.loads(out)["answers"]
    assert status == 1
    assert (first["name"], first["given"], first["correct"], first["mistake"]) == (
        *("loss_after", 0.291027924, False, "updated-weights"),
    )
    assert first["expected"] == pytest.approx(0.291027774, abs=1e-9)
    assert (second["correct"], second["mistake"]) == (True, None)


def test_check_points_at_the_first_wrong_step_whatever_the_order(capsys):
    status, out, _ = run(capsys, "check xor-sigmoid new_b1=-0.4646 delta_h1 = -0.0354 yhat=.4366")
    assert status == 1
    assert out.index("✓ yhat") < out.index("[updated-weights]") < out.index("[carried]")
    assert "new v₁·δ_out = 1.0863×(-0.1386)" in out
    assert out.endswith("is ∂L/∂h₁, on the way to delta_h1.\n")


def test_check_passes_right_answers(capsys):
    status, out, _ = run(capsys, "check xor-sigmoid new_c=−0.3614 loss=.5*(1-.4366)^2 h1=0.6223")
    assert status == 0 and "Rounding" in out and "✗" not in out


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("check mazur delta_h3=1", "delta_h2"),
        ("check mazur h1", "NAME=VALUE"),
        ("check mazur h1=abc", 'h1: "abc" is not a number'),
        ("check mazur h1@2=1", "has 1 sample"),
        ("check xor-step new_c=1", "no gradient"),
        ("check mazur \x1b[2J=1", "?[2J"),
        ("worksheet --kinds forwrd", '"forward"'),
    ],
)
def test_bad_input(capsys, command, said):
    status, out, err = run(capsys, command)
    assert (status, out) == (2, "") and said in err


def test_worksheet(capsys):
    _, sheet, _ = run(capsys, "worksheet --seed 4 --count 13")
    assert sheet.count("\n## ") == 13 and "Working" not in sheet
    assert run(capsys, "worksheet --seed 4 --count 13")[1] == sheet != run(capsys, "worksheet --count 13")[1]
    assert run(capsys, "worksheet --seed 4 --count 13 --answers")[1].count("Working:") == 13


def test_progress_reports_and_asks_before_a_reset(capsys, monkeypatch):
    session = at("parameters")
    session.answer(session.attempt.exercise.fields[0], "35")
    solve(session)
    report = json.loads(run(capsys, "progress --json")[1])
    assert (report["solved"], report["mistakes"]) == (1, {"missing-bias": 1})
    assert "solved, 1 wrong, to review" in run(capsys, "progress")[1]
    for answer, status, is_kept in (("", 2, True), ("\n", 0, True), ("y\n", 0, False)):
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        assert run(capsys, "progress --reset")[0] == status
        assert Progress().status("parameters").is_done == is_kept
