"""Types at text mode and reads its blocks, in this process or through a real pipe."""

import io
import re
import subprocess
import sys
from dataclasses import dataclass

from engine.fronts.text import serve
from engine.fronts.text.console import Console
from tests.support import game_from_text, scenario_text

ROW = re.compile(r"actions: (\d+)\. (.+?) \| (.+?)( \| active)?( \| CONTROL)?(?: \| DISABLED: (.+))?")


@dataclass
class Block:
    lines: list

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def words(self):
        """With the wrapping undone."""
        return " ".join(self.text.split())

    @property
    def status(self):
        return self.lines[-1]

    @property
    def ok(self):
        return self.status.startswith("-- ok ")

    @property
    def frame(self):
        return self.lines[self.lines.index("=" * 70) : -1]

    @property
    def above(self):
        """The events, then the command's own output."""
        return self.lines[: self.lines.index("=" * 70)]

    @property
    def events(self):
        return [line for line in self.above if re.match(r"\d+ ", line)]

    @property
    def rows(self):
        return [row for line in self.above if (row := ROW.fullmatch(line))]

    @property
    def advice(self):
        now = re.search(r"^now: (.*(?:\n  .*)*)", self.text, re.MULTILINE)
        return re.findall(r"`([^`]+)`", " ".join(now[1].split()))


def blocks_of(output):
    blocks, lines = [], []
    for line in output.decode().split("\n")[:-1]:
        lines.append(line)
        if line.startswith("-- "):
            blocks.append(Block(lines))
            lines = []
    assert not lines
    return blocks


def served(game, script):
    output = io.BytesIO()
    serve(game, io.BytesIO(script), output)
    return blocks_of(output.getvalue())


def piped(script, *arguments):
    command = [sys.executable, "-m", "engine", "--agent", *map(str, arguments)]
    return subprocess.run(command, input=script, capture_output=True, timeout=300)


class Typist:
    def __init__(self, game, seat=0):
        self.game, self.written, self.blocks = game, [], []
        self.console = Console(game, self.written.append, seat=seat)

    @classmethod
    def at(cls, *on_start, events=""):
        return cls(game_from_text(scenario_text(*on_start, events=events)))

    @property
    def sim(self):
        return self.game.sim

    def of(self, id, kind):
        return self.sim.of(self.sim.find(id), kind)

    def number(self, id):
        return self.sim.find(id)

    def ask(self, line):
        self.console.answer(line)
        self.blocks.append(Block(self.written[:]))
        self.written.clear()
        return self.blocks[-1]

    def do(self, *lines):
        """Every line must be accepted. Gives the last block."""
        for line in lines:
            block = self.ask(line)
            assert block.ok, f"{line}\n{block.text}"
        return block

    def refused(self, line):
        block = self.ask(line)
        assert block.status.startswith("-- err "), f"{line}\n{block.text}"
        return block.status.removeprefix("-- err ")

    def lock(self, id, *, combat=False):
        """The hull does not turn."""
        holding = "weapons up" if combat else "freelook on"
        self.do(holding, f"face {self.number(id)}", "radar on", "wait 75", "radar off")
        return self.do(*([] if combat else ["freelook off"]), "wait 1")

    def follow(self, until, most_steps):
        """Types what `now:` says, until a block holds these words."""
        block = self.do("look")
        for _ in range(most_steps):
            for line in block.advice:
                block = self.do(line)
                if until in block.words:
                    return block
        raise AssertionError(f"never saw {until!r}:\n{block.text}")

    @property
    def told(self):
        return [line for block in self.blocks for line in block.events]
