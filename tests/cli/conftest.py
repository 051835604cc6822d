import json
import shlex

import pytest
from click.testing import CliRunner

from tourney.cli.main import tourney


class Terminal:
    """Runs command lines in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, line, status=0):
        words = shlex.split(line) if isinstance(line, str) else line
        result = CliRunner().invoke(tourney, words, prog_name="tourney", catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, line):
        return json.loads(self.run(f"{line} --json").stdout)

    def refusal(self, line, status=1):
        """The message, once it is clear that no data was printed and no file touched."""
        before = self.files()
        result = self.run(line, status)
        assert (result.stdout, self.files()) == ("", before)
        return result.stderr

    def files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Terminal(tmp_path)


@pytest.fixture
def club(terminal):
    """A terminal beside club.tourney, whose first round is drawn: matches 1 and 2, and the bye 3."""
    terminal.run("new club.tourney --seed 1")
    terminal.run("players add club.tourney Ada Bram Chen Dara Eli")
    terminal.run("pair club.tourney")
    return terminal
