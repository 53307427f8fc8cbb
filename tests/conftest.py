import pytest

from mlpstep.course import folder as course_folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reads or writes a real learner's designs."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MLPSTEP_HOME", str(folder))
    monkeypatch.setattr(course_folder, "_chosen", course_folder.BUILT_IN)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return folder
