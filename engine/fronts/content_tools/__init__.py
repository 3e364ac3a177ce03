"""The `content` subcommand: the tools with which a modder checks, starts and inspects content."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from io import TextIOWrapper
from pathlib import Path

from content.errors import ContentError
from engine.fronts.pipes import until_reader_leaves


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="voidhelm content",
        description="Check, start and inspect content. Each tool has its own --help.",
        epilog="examples:\n  voidhelm content new rescue\n  voidhelm content lint rescue",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    tools = parser.add_subparsers(dest="tool", required=True, metavar="TOOL")

    def tool(name: str, summary: str, *examples: str, mods: bool = True) -> Callable[..., object]:
        add = tools.add_parser(
            name,
            help=summary,
            description=summary,
            epilog="\n  ".join(
                ["examples:", *(f"{parser.prog} {name} {each}".rstrip() for each in examples)]
            ),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        ).add_argument
        if mods:
            add(
                "--mod",
                type=Path,
                action="append",
                default=[],
                metavar="PATH",
                help="also load this mod; repeatable",
            )
        return add

    add = tool("new", "Start a mod that can be played at once.", "rescue", mods=False)
    add("folder", type=Path, metavar="NAME", help="the folder to make, which also names the mod")

    add = tool("lint", "Report every fault, and exit 1 if any is an error.", "rescue", "--json rescue")
    add("paths", type=Path, nargs="+", metavar="PATH", help="a content file, a mod, or a folder of them")
    add("--json", action="store_true", help="print the findings as one JSON list")
    add("--watch", action="store_true", help="report again at every save, until Ctrl-C")

    add = tool("fmt", "Lay files out in the standard way.", "rescue", "--check rescue", mods=False)
    add("paths", type=Path, nargs="+", metavar="PATH", help="a file, a mod, or a folder of them")
    add("--check", action="store_true", help="write nothing, and exit 1 if a file would change")

    add = tool("pack", "Make a zip of a mod, which --mod loads.", "rescue", "rescue --out dist/rescue.zip")
    add("folder", type=Path, metavar="MOD", help="the mod's folder")
    add("--out", type=Path, metavar="ZIP", help="where to write it (default: <mod id>.zip)")

    add = tool("lsp", "Serve an editor by the Language Server Protocol, on stdin and stdout.", "")
    add("--stdio", action="store_true", help="changes nothing; some editors pass it")

    tool(
        "list",
        "List the scenarios, campaigns, ships, sections, items, stations and mods.",
        "",
        "--mod rescue",
    )

    target = "an id; or a file or mod, for its first scenario or else its first ship or station"
    add = tool(
        "show",
        "Give the figures of a ship, station, section, item, scenario or campaign.",
        "block_gunship",
        "rescue",
    )
    add("target", metavar="ID_OR_FILE", help=target)

    add = tool(
        "preview",
        "Draw a ship or a station, or the map of a scenario.",
        "block_gunship",
        "rescue --out map.png",
    )
    add("target", metavar="ID_OR_FILE", help=target)
    add("--out", type=Path, metavar="PNG", help="where to write it (default: <id>.png)")
    add("--watch", action="store_true", help="draw it again at every save, until Ctrl-C")

    tool("reference", "Print the language's reference, as Markdown.", "", mods=False)
    return parser


def main(argv: list[str]) -> int:
    """Exits 0 on success, 1 when content is at fault, and 2 on bad usage."""
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):
        # Windows would write a pipe or a file in a code page, which cannot hold every name.
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        with until_reader_leaves():
            status = _run(args)
            sys.stdout.flush()
            return status
    except ContentError as error:
        print(error, file=sys.stderr)
        return 1
    # The reader, such as `head`, has had enough. Python flushes once more on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 1


def _saves(paths: list[Path], mods: list[Path]) -> Iterator[None]:
    """Says the time before each round, so that one report is told from the last."""
    from engine.fronts.watch import saves

    for _ in saves([*paths, *mods]):
        print(f"--- {time.strftime('%H:%M:%S')}; watching for saves, until Ctrl-C", file=sys.stderr)
        yield


def _run(args: argparse.Namespace) -> int:
    # Each tool imports what it needs, so that `lint`, which runs on every save, loads no simulation.
    if args.tool == "lint":
        from engine.fronts.content_tools.lint import lint

        if not args.watch:
            return lint(args.paths, args.mod, as_json=args.json)
        for _ in _saves(args.paths, args.mod):
            lint(args.paths, args.mod, as_json=args.json)
            sys.stdout.flush()
    elif args.tool == "fmt":
        from engine.fronts.content_tools.fmt import fmt

        return fmt(args.paths, check=args.check)
    elif args.tool == "pack":
        from engine.fronts.content_tools.pack import pack

        pack(args.folder, args.mod, args.out)
    elif args.tool == "lsp":
        from engine.fronts.content_tools.lsp.server import serve

        serve(args.mod)
    elif args.tool == "new":
        from engine.fronts.content_tools.new import new

        new(args.folder)
    elif args.tool == "list":
        from engine.fronts.content_tools.listing import print_list

        print_list(args.mod)
    elif args.tool == "show":
        from engine.fronts.content_tools.show import show

        show(args.target, args.mod)
    elif args.tool == "preview":
        from engine.fronts.content_tools.preview import keep_previewing, preview

        if args.watch:
            keep_previewing(args.target, args.mod, args.out, _saves([Path(args.target)], args.mod))
        else:
            preview(args.target, args.mod, args.out)
    else:
        from engine.fronts.content_tools.reference import reference_page

        print(reference_page(), end="")
    return 0
