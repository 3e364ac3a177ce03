"""Every `--help` explains each argument. The real parsers accept its examples, and those of the manual."""

import argparse
import re
import runpy
import shlex
import sys
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

ROOT = Path(__file__).parents[1]
SHIPPED = ("bench", "engine", "examples", "tools")
SUBCOMMANDS = {
    "engine/cli.py": "voidhelm",
    "bench/commands/arguments.py": "voidhelm bench",
    "engine/fronts/content_tools/__init__.py": "voidhelm content",
    "engine/fronts/order_list.py": "voidhelm orders",
}
# The `train` extra is too large for the tests, and `openai` slow to import. A parser needs neither.
STOOD_IN = ["openai", "torch", "stable_baselines3"] + [
    f"stable_baselines3.common.{name}" for name in ("callbacks", "env_util", "vec_env")
]


def command_of(path):
    """A module of a package is run with `-m`, and a script that imports none of ours by its path."""
    name = path.relative_to(ROOT).as_posix()
    if name in SUBCOMMANDS:
        return SUBCOMMANDS[name]
    if name.startswith("examples/") or not re.search(
        rf"^from ({'|'.join(SHIPPED)})\b", path.read_text(), re.M
    ):
        return f"python {name}"
    return "python -m " + name.removesuffix(".py").removesuffix("/__main__").replace("/", ".")


def has_help(path):
    """One that only other programs start may go without. The examples may share a parser."""
    source = path.read_text()
    if path.parent.name == "examples":
        return '__name__ == "__main__"' in source
    return "argparse.ArgumentParser" in source and "ArgumentParser(add_help=False)" not in source


PROGRAMS = sorted(
    command_of(path) for top in SHIPPED for path in (ROOT / top).rglob("*.py") if has_help(path)
)


class Reached(BaseException):
    """A program has come to its parser, and goes no further."""


@cache
def parser_of(program):
    def stop(parser, *_):
        raise Reached(parser)

    match program.split():
        case ["voidhelm", *words]:
            run, target = runpy.run_module, "engine"
        case ["python", "-m", target, *words]:
            run = runpy.run_module
        case ["python", script, *words]:
            run, target = runpy.run_path, str(ROOT / script)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Reached) as reached:
        patch.setattr(argparse.ArgumentParser, "parse_args", stop)
        patch.setattr(sys, "argv", [target, *words])
        patch.setattr(sys, "path", [*sys.path, str(ROOT / "examples")])
        for imported in {target, f"{target}.__main__"} & set(sys.modules):
            if not hasattr(sys.modules[imported], "__path__"):
                patch.delitem(sys.modules, imported)
        for name in STOOD_IN:
            patch.setitem(sys.modules, name, mock.Mock(BaseCallback=object, VecEnv=object))
        run(target, run_name="__main__")
    return reached.value.args[0]


def walk(command, parser):
    yield command, parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                yield from walk(f"{command} {name}", inner)


def examples(parser):
    block = re.search(r"^examples?:\n((?:  .*\n)+)", parser.format_help(), re.MULTILINE)
    return [line.strip() for line in block[1].splitlines()] if block else []


def parse(line):
    """Gives the line, and the line of any agent of ours that it seats. A parser that refuses one raises."""
    program = max((each for each in PROGRAMS if f"{line} ".startswith(f"{each} ")), key=len)
    words = shlex.split(line.removeprefix(program))
    parser_of(program).parse_args(words)
    seated = [word.removeprefix("cmd:") for word in words if word.startswith("cmd:")]
    return [line, *(each for agent in seated if agent.startswith(tuple(PROGRAMS)) for each in parse(agent))]


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_help_explains_its_arguments_and_has_an_example_that_parses(program):
    for command, parser in walk(program, parser_of(program)):
        arguments = [each for each in parser._actions if not isinstance(each, argparse._SubParsersAction)]
        assert parser.description and [each.dest for each in arguments if not each.help] == [], command
        lines = [line for example in examples(parser) for line in parse(example)]
        assert any(line.startswith(command) for line in lines), f"{command} --help has no example of itself"


def test_the_walk_reaches_every_kind_of_program():
    commands = {command for program in PROGRAMS for command, _ in walk(program, parser_of(program))}
    assert commands >= {
        "voidhelm",
        "voidhelm bench movie",
        "voidhelm content preview",
        "python -m bench.pilots",
        "python examples/train_park.py",
    }


def test_an_example_with_a_flag_that_is_gone_fails(capsys):
    with pytest.raises(SystemExit):
        parse("voidhelm bench play hunt --agent 'cmd:python examples/openai_agent.py --model M --gone'")
    assert "unrecognized arguments: --gone" in capsys.readouterr().err


def test_every_command_that_the_manual_shows_parses():
    pages = [*ROOT.glob("docs/**/*.md"), ROOT / "CONTRIBUTING.md"]
    text = "\n".join(page.read_text() for page in pages).replace("\\\n", "")
    shown = re.findall(
        r"^(?: {4}|\$ |\w+=\S+ |printf .*\| )?(?:voidhelm|python -m engine)( [-a-z].*)", text, re.M
    )
    assert len(shown) > 25
    for words in shown:
        parse(shlex.join(["voidhelm", *shlex.split(re.split(" [>|]", words)[0], comments=True)]))
