"""Which edits make an agent another agent."""

import sys
from pathlib import Path

import pytest

from bench.sweep.job import write_files
from bench.sweep.program import program_digest

FILES = {
    "main.py": b"import os, helper\n",
    "helper.py": b"def act():\n    from pack.aim import lead\n",
    "pack/__init__.py": b"",
    "pack/__main__.py": b"from . import aim\n",
    "pack/aim.py": b"from .gains import lead\n",
    "pack/gains.py": b"lead = 1\n",
    "bin/pilot": b"#!/bin/sh\n",
    "broken.py": b"def (\n",
    "my agent.js": b"// js\n",
    "unused.py": b"unused = 1\n",
    "log.txt": b"log\n",
}
PACK = {"pack/__init__.py", "pack/aim.py", "pack/gains.py"}
HELPER = {"helper.py", *PACK}


@pytest.mark.parametrize(
    ("line", "program"),
    [
        ("cmd:PYTHON -u main.py --log log.txt -m unused", {"main.py", *HELPER}),
        ("cmd:env LEVEL=2 PYTHON -m pack", {"pack/__main__.py", *PACK}),
        ("cmd:PYTHON -c 'import helper; helper.act()'", HELPER),
        ("cmd:sh -c 'PYTHON helper.py>log.txt; true'", HELPER),
        ("cmd:bin/pilot --plugin=broken.py log.txt", {"bin/pilot", "broken.py"}),
        ("cmd:tsx 'my agent.js' " + "long" * 100, {"my agent.js"}),
        ("policy:helper:act", HELPER),
        ("policy:main.py:act", {"main.py", *HELPER}),
        ("pi:main.py", set()),
    ],
)
def test_an_agent_changes_with_the_code_that_it_runs_and_nothing_else(tmp_path, monkeypatch, line, program):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, FILES)
    Path("bin/pilot").chmod(0o755)
    line, noticed = line.replace("PYTHON", sys.executable), set()
    before = program_digest(line)
    for name, source in FILES.items():
        Path(name).write_bytes(source + b"# edited\n")
        if program_digest(line) != before:
            noticed.add(name)
        Path(name).write_bytes(source)
    assert noticed == program
