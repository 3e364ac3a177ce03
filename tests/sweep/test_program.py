"""Which edits make an agent another agent."""

import sys
from pathlib import Path

import pytest

from bench.agents.program import program_digest
from bench.sweep.job import write_files

FILES = {
    "main.py": b"\xef\xbb\xbfimport os, helper\r\npattern = '\\d'\r\n",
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
    "learner.py": b"load('nets/actor.pt', os.environ['CRITIC'], 'log.txt')\n",
    "learner.npz": b"its own",
    "nets/actor.pt": b"actor",
    "nets/critic.onnx": b"critic",
    "nets/other.zip": b"other",
}
PACK = {"pack/__init__.py", "pack/aim.py", "pack/gains.py"}
HELPER = {"helper.py", *PACK}
LEARNER = {"learner.py", "learner.npz", "nets/actor.pt", "nets/critic.onnx"}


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
        ("policy:learner.py:act", LEARNER),
        ("cmd:PYTHON learner.py --from=nets/other.zip", {"nets/other.zip", *LEARNER}),
        ("pi:main.py", set()),
    ],
)
def test_an_agent_changes_with_its_code_and_weights_and_nothing_else(tmp_path, monkeypatch, line, program):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, FILES)
    Path("bin/pilot").chmod(0o755)
    monkeypatch.setenv("CRITIC", "nets/critic.onnx")
    line, noticed = line.replace("PYTHON", sys.executable), set()
    before = program_digest(line)
    for name, source in FILES.items():
        Path(name).write_bytes(source + b"# edited\n")
        if program_digest(line) != before:
            noticed.add(name)
        Path(name).write_bytes(source)
    assert noticed == program


def test_an_installed_module_counts_with_its_own_package_alone(tmp_path, monkeypatch):
    write_files(tmp_path, FILES | {"pack/gains.py": b"import unused\n"})
    monkeypatch.syspath_prepend(tmp_path)
    digests = [program_digest("policy:pack.aim:act")]
    for name in ("unused.py", "pack/gains.py"):
        (tmp_path / name).write_text("edited = 1")
        digests.append(program_digest("policy:pack.aim:act"))
    assert digests[0] == digests[1] != digests[2]
