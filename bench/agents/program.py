"""Finds the files of the program that an agent's line runs, to digest them or to isolate it with them."""

import ast
import os
import re
import shlex
import shutil
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b, file_digest
from importlib.util import find_spec
from pathlib import Path

from bench.agents.sandbox import installation

INTERPRETER = re.compile(r"(python|pypy|node|deno|bun|ruby|perl|lua|julia|Rscript|uvx?|(ba|da|z)?sh)[\d.]*")
CODE_SUFFIX = re.compile(r"\.(py[cz]?|[cm]?[jt]s|(ba)?sh|rb|pl|lua|jl|R|jar|go|wasm)")
WEIGHT_SUFFIXES = (".npz", ".npy", ".pt", ".pth", ".ckpt", ".onnx", ".safetensors", ".h5", ".keras", ".zip")
WORD = re.compile(r"[\w./-]+")
SYSTEM_FOLDERS = [Path(folder) for folder in os.defpath.split(os.pathsep)]
PYTHON_START = re.compile(rb"#!.*python")


def runs_a_program(line: str) -> bool:
    """Whether the agent's code is the user's. Every other agent comes with Voidhelm's version."""
    return line.startswith(("cmd:", "policy:"))


def code_files(line: str) -> set[Path]:
    """The code files that the line names on this machine, and the Python that they import."""
    kind, _, rest = line.partition(":")
    if kind == "cmd":
        return set(_in_command(shlex.split(rest)))
    module = rest.rpartition(":")[0]
    return _script(Path(module).expanduser()) if module.endswith(".py") else _module(module)


def own_files(line: str) -> Iterator[Path]:
    """What an isolated program may read: its code, its interpreters, and any file that its line names."""
    yield from code_files(line)
    kind, _, rest = line.partition(":")
    # The words within `sh -c '...'` count too.
    words = shlex.split(rest) if kind == "cmd" else [os.path.expanduser(rest.rpartition(":")[0])]  # noqa: PTH111
    for at, word in enumerate([*words, *" ".join(words).split()]):
        if (at == 0 or INTERPRETER.fullmatch(Path(word).name)) and (found := shutil.which(word)):
            yield from installation(Path(found))
        elif _is_file(path := Path(word.rpartition("=")[2])):
            yield path


def program_digest(line: str) -> str | None:
    """Digests the program's code and weights, so that an edited or retrained one is another agent.

    Other data files do not count: one may as well be a log that the agent writes, or hold its key.
    """
    if not runs_a_program(line):
        return None
    files = {file for file in code_files(line) if os.access(file, os.R_OK)}
    digests = {blake2b(file.read_bytes()).digest() for file in files}
    for file in _weights(line, files):
        status = file.stat()
        digests.add(_weights_digest(file, (status.st_size, status.st_ctime_ns)))
    return blake2b(b"".join(sorted(digests)), digest_size=8).hexdigest()


def _weights(line: str, code: Iterable[Path]) -> Iterator[Path]:
    """Those that the line or the code names, outright or by a variable, or that share a code file's stem."""
    named = [Path(word) for word in WORD.findall(line)]
    for file in code:
        named += map(file.with_suffix, WEIGHT_SUFFIXES)
        for word in {*WORD.findall(file.read_text("utf-8", "replace"))}:
            if (name := os.environ.get(word, word)).endswith(WEIGHT_SUFFIXES):
                named += [Path(name), file.parent / name]
    for path in named:
        if path.suffix in WEIGHT_SUFFIXES and _is_file(path) and os.access(path, os.R_OK):
            yield path.resolve()


@lru_cache(maxsize=64)
def _weights_digest(file: Path, _stamp: object) -> bytes:
    with file.open("rb") as opened:
        return file_digest(opened, blake2b).digest()


def _in_command(words: list[str]) -> Iterator[Path]:
    interpreter, awaits_script = "", False
    for before, word in zip(["", *words], words, strict=False):
        if INTERPRETER.fullmatch(Path(word).name) and shutil.which(word):
            interpreter, awaits_script = Path(word).name, True
        elif before == "-m" and awaits_script:
            awaits_script = False
            yield from _module(word)
        elif re.fullmatch(r"-[a-z]*c", before) and awaits_script:
            awaits_script = False
            yield from _in_inline(word, interpreter)
        elif not before and (found := shutil.which(word)):
            if Path(found).parent not in SYSTEM_FOLDERS:
                yield from _script(Path(found))
        elif _is_file(path := Path(word.rpartition("=")[2])):
            is_built = not path.suffix and os.access(path, os.X_OK)
            if awaits_script or is_built or CODE_SUFFIX.fullmatch(path.suffix):
                yield from _script(path)
            awaits_script = False
        elif awaits_script and _is_file(main := Path(word, "__main__.py")):
            awaits_script = False
            yield from _script(main)


def _in_inline(code: str, interpreter: str) -> Iterator[Path]:
    """The files that the code after `-c` runs."""
    if interpreter.endswith("sh"):
        lexer = shlex.shlex(code, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        # The shell itself will say what is wrong with its quotes.
        with suppress(ValueError):
            yield from _in_command(list(lexer))
    else:
        names = (name for _, name in _imports(code.encode()))
        yield from _with_imports([file for name in names for file in _files_of(name, Path())], Path())


def _script(path: Path) -> set[Path]:
    path = path.resolve()
    return _with_imports([path], path.parent) if _is_file(path) else set()


def _module(name: str) -> set[Path]:
    """The files of a module, looked for as `python -m` would, with nothing imported."""
    if files := [*_files_of(f"{name}.__main__", Path())]:
        return _with_imports(files, Path())
    top = name.partition(".")[0]
    if (
        not top.isidentifier()
        or top in {"__main__", *sys.stdlib_module_names}
        or not (spec := find_spec(top))
    ):
        return set()
    root = Path(next(iter(spec.submodule_search_locations or [spec.origin or ""]))).parent
    return _with_imports(_files_of(f"{name}.__main__", root), root, top)


def _with_imports(files: Iterable[Path], root: Path, package: str | None = None) -> set[Path]:
    """These files, and every module under `root`, or only in `package`, that they import, directly or not."""
    waiting = list(files)
    seen = set(waiting)
    while waiting:
        if not os.access(file := waiting.pop(), os.R_OK):
            continue
        source = file.read_bytes()
        if file.suffix == ".py" or PYTHON_START.match(source):
            for level, name in _imports(source):
                if package and not level and name.partition(".")[0] != package:
                    continue
                found = {*_files_of(name, file.joinpath(*[os.pardir] * level).resolve() if level else root)}
                waiting += found - seen
                seen |= found
    return seen


def _files_of(name: str, root: Path) -> Iterator[Path]:
    """The files that importing a dotted name runs: each package on the way, and the module."""
    for part in name.split("."):
        root = root / part
        yield from filter(_is_file, (root / "__init__.py", Path(f"{root}.py")))


@lru_cache(maxsize=1024)
def _imports(source: bytes) -> tuple[tuple[int, str], ...]:
    """Each name that the source may import, after the number of its leading dots."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return ()
    found = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            package = f"{node.module}." if node.module else ""
            found += [(node.level, package + alias.name) for alias in node.names]
    return tuple(found)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on a word that is too long for a name)
