"""The `content` subcommand: the tools with which a modder checks, starts and inspects content."""

import argparse
import os
import sys
from pathlib import Path

from content.errors import ContentError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="voidhelm content", description="Check, start and inspect content.")
    tools = parser.add_subparsers(dest="tool", required=True, metavar="TOOL")
    mods = argparse.ArgumentParser(add_help=False)
    mods.add_argument(
        "--mod", type=Path, action="append", default=[], metavar="PATH", help="also load this mod; may repeat"
    )

    lint = tools.add_parser("lint", parents=[mods], help="report every fault in content files and mods")
    lint.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help="a file, a mod, or a folder of them"
    )
    lint.add_argument("--json", action="store_true", help="print the findings as one JSON list")

    new = tools.add_parser("new", help="start a mod that can be played at once")
    new.add_argument("folder", type=Path, metavar="NAME", help="the folder to make, which also names the mod")

    tools.add_parser("list", parents=[mods], help="list the scenarios, ships and sections that are loaded")

    show = tools.add_parser("show", parents=[mods], help="give the figures of a ship, section or scenario")
    show.add_argument("target", metavar="ID_OR_FILE")

    preview = tools.add_parser("preview", parents=[mods], help="draw a ship, or the map of a scenario")
    preview.add_argument("target", metavar="ID_OR_FILE")
    preview.add_argument("--out", type=Path, metavar="PNG", help="where to write it (default: <id>.png)")

    tools.add_parser("reference", help="print the reference to the content language, as Markdown")
    return parser


def main(argv: list[str]) -> int:
    """Exits 0 on success, 1 when content is at fault, and 2 on bad usage."""
    args = _parser().parse_args(argv)
    try:
        status = _run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except ContentError as error:
        print(error, file=sys.stderr)
        return 1


def _run(args: argparse.Namespace) -> int:
    # Each tool imports what it needs, so that `lint`, which runs on every save, loads no simulation.
    if args.tool == "lint":
        from engine.fronts.content_tools.lint import lint

        return lint(args.paths, args.mod, as_json=args.json)
    if args.tool == "new":
        from engine.fronts.content_tools.new import new

        new(args.folder)
    elif args.tool == "list":
        from engine.fronts.content_tools.listing import print_list

        print_list(args.mod)
    elif args.tool == "show":
        from engine.fronts.content_tools.show import show

        show(args.target, args.mod)
    elif args.tool == "preview":
        from engine.fronts.content_tools.preview import preview

        preview(args.target, args.mod, args.out)
    else:
        from engine.fronts.content_tools.reference import reference_page

        print(reference_page(), end="")
    return 0
