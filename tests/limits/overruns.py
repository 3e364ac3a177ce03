"""Input just past each limit at which the product refuses it.

As a program, it caps its own memory and CPU time, tries them all and prints each refusal.
"""

import json
import resource
import sys
import zlib
from argparse import ArgumentError, ArgumentParser
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from bench.requests import gestures, reading
from bench.requests import parsing as requests
from bench.runs import audit
from bench.support.errors import BenchError
from bench.sweep import seeds
from bench.tasks import suites
from content import archives, bundles, design
from content.decode import infix, scalars
from content.defs.actions import MOST_SCATTERED
from content.errors import ContentError
from content.lint import bodies, sections
from content.ron import lexer, parser
from engine.core import preferences
from engine.core.saves import envelope, slots
from engine.fronts import channel, text
from engine.fronts.text.verbs import basics, queueing
from engine.protocol import filming
from systems.orders.order import MOST_TICKS
from tests.content import pieces as ron
from tools.fuzz.oracle import new_game
from tools.fuzz.staging import refereed

MOST_MEMORY_BYTES = 768 << 20
MOST_CPU_S = 30
FAR = "Box(min: (0, 0, 0), max: (1e6, 1e6, 1e6))"


def raised(kind, call, *arguments):
    try:
        call(*arguments)
    except kind as error:
        return str(error)
    return "accepted"


def linted(*items):
    return str(ContentError(*ron.findings(ron.write(Path(), *items))))


def of_a_mod(*texts):
    for number, each in enumerate(texts):
        Path(f"{number}.content.ron").write_text(each)
    names = ", ".join(f'"{number}.content.ron"' for number in range(len(texts)))
    Path("big.bundle.ron").write_text(f"(content: [{names}])")
    return str(ContentError(*ron.findings(Path("big.bundle.ron"))))


def content():
    def expression(infix_text):
        return linted(ron.start(f'VariableSet((key: "k", expression: "{infix_text}"))'))

    def scattered(kind, *counts):
        return linted(ron.start(*(ron.scatter(kind, count=count, region=FAR) for count in counts)))

    points = '(id: "p", position: (0, 0, 0), normal: (0, 0, 1)),' * (design.MOST_LINK_POINTS + 1)
    root = f"(offset: (0, 0, 0), children: [{'(offset: (0, 0, 0)),' * sections.MOST_JOINTS}])"
    gun = "muzzle_speed: 1, projectile_lifetime: 1, bullet_damage: 1, bullet_kind: Kinetic"
    return {
        "limit of 4 MiB for one file": linted(" " * parser.LARGEST_FILE_BYTES),
        "at most 16 MiB of content": of_a_mod(*["[]".ljust(parser.LARGEST_FILE_BYTES)] * 4),
        "at most 256 content files": of_a_mod(*["[]"] * (bundles.MOST_CONTENT_FILES + 1)),
        "at most 250000 commas": linted("," * parser.MOST_MARKS),
        "at most 50000 entries": linted("1," * (parser.MOST_ENTRIES + 1)),
        "more than 128 deep": linted("[" * lexer.DEEPEST_NESTING),
        "at most 1e+12 in size": expression("1.1e12"),
        "at most 10000 characters": expression("x" * (scalars.LONGEST_STRING + 1)),
        "at most 256 parts": expression("-" * infix.MOST_TOKENS + "1"),
        "nest at most 64 deep": expression("(" * infix.DEEPEST_NESTING + "1"),
        "at most 2048 sections": linted(
            ron.catalog_ship(*[ron.placed("a", "(0, 0, 0)")] * (design.MOST_SECTIONS + 1))
        ),
        "at most 256 link points": linted(ron.section(base=f"link_points: [{points}]")),
        "at most 64 joints": linted(ron.section(f"Turret((root: {root}, {gun}))")),
        "at most 4,096": scattered(ron.planet(), MOST_SCATTERED + 1),
        "at most 20000 objects": scattered(ron.planet(), *[MOST_SCATTERED] * 5),
        "at most 1000 ships": scattered(ron.ship(), bodies.MOST_SHIPS + 1),
        "at most 100000 sections": scattered(ron.ship("block_line_warship"), 700),
        "at most 50 pairs": linted(ron.start(ron.scatter(ron.ship(), count=bodies.MOST_SHIPS))),
    }


def over_the_channel():
    def errors(*lines):
        output = BytesIO()
        channel.Channel(new_game("hunt"), output, lean=True).serve_steps(BytesIO(b"\n".join(lines)))
        return output.getvalue().decode()

    longest = b'{"tick":9,"text":""}'.ljust(channel.MOST_LINE_BYTES)
    return {
        "at most 65536 bytes": errors(longest + b" "),
        "<= 1000000": errors(b'{"tick":1,"pointer":{"wheel":1000001}}'),
        "at most 10000000 ahead": errors(b'{"tick":%d}' % (channel.MOST_TICKS_AHEAD + 1)),
        "at most 32 MiB of lines": errors(*[longest] * (channel.MOST_WAITING_BYTES // len(longest) + 1)),
    }


def in_text_mode():
    def status(*lines):
        output = BytesIO()
        text.serve(new_game("docking", hold_outcome=True), BytesIO("\n".join(lines).encode()), output)
        return output.getvalue().decode().splitlines()[-1]

    return {
        "at most 1000 bytes": status("x" * (text.MOST_LINE_BYTES + 1)),
        "N is a whole number from 0 to 1000000": status(f"wait {basics.MOST_WAIT_TICKS + 1}"),
        "TICKS is a whole number from 1 to 3600": status(f"rcs up {MOST_TICKS + 1}"),
        "100 of those are queued": status(*["rcs up 1"] * (queueing.MOST_QUEUED + 1)),
        "at most 16 saves": status(*(f"save {number}" for number in range(slots.MOST_KEPT + 1))),
    }


def of_the_referee():
    aim = {"aim": "camera.camera_rotate", "delta": [1, 1], "ticks": gestures.MAX_AIM_TICKS}
    nested = json.loads("[" * reading.MAX_NESTING + "]" * reading.MAX_NESTING)
    sent = {
        "at most 1048576 bytes": {"page": "x" * requests.MAX_REQUEST_BYTES},
        "at most 8388608 bytes": {"note": "x" * requests.MAX_NOTE_BYTES},
        "at most 64 unknown keys": {"act": {f"k{n}": 1 for n in range(reading.MAX_UNKNOWN_KEYS + 1)}},
        "nest at most 16 deep": {"note": nested},
        "ticks must be a whole number from 0 to 1000000": {"act": {"ticks": gestures.MAX_ACT_TICKS + 1}},
        "ticks must be a whole number from 1 to 3600": {"act": {"gestures": [aim | {"ticks": 3601}]}},
        "entries; the limit is 1000": {"act": {"gestures": [aim] * (gestures.MAX_GESTURES + 1)}},
        "at most 36000 lines": {"act": {"gestures": [aim] * gestures.MAX_GESTURES}},
        "from -1000000 to 1000000": {"act": {"gestures": [aim | {"delta": [gestures.MAX_PIXELS + 1, 0]}]}},
        "the limit is 200": {"act": {"gestures": [{"press": "x" * (gestures.MAX_NAME_CHARS + 1)}]}},
        "the limit is 4096": {"act": {"gestures": [{"text": "x" * (gestures.MAX_TEXT_CHARS + 1)}]}},
        "past 100000 characters": {"note": {"say": "x" * (requests.MAX_PROSE_CHARS + 1)}},
        "the limit is 64": {"observe": {"expand": ["x"] * (requests.MAX_EXPAND_KEYS + 1)}},
        "an order may be at most 4096": {
            "act": {"gestures": [{"order": {"do": "x" * gestures.MAX_ORDER_BYTES}}]}
        },
        "and 2 other refusals": {"act": {"gestures": [{"press": f"no.{n}"} for n in range(22)], "ticks": 1}},
    }
    with refereed("hunt", Path()) as judge:
        return {cause: judge.answer(json.dumps(each).encode()).decode() for cause, each in sent.items()}


def on_the_command_line():
    flags = ArgumentParser(exit_on_error=False)
    filming.add_flags(flags.add_argument, "")
    return {
        "1 to 256": raised(ArgumentError, flags.parse_args, ["--jobs", str(filming.MOST_JOBS + 1)]),
        "at most 50,000 runs": raised(BenchError, seeds.parse_seeds, f"0-{seeds.MAX_RUNS}"),
    }


def endless_save():
    """It inflates to twice the memory that this process may have."""
    packer = zlib.compressobj(1)
    start, again = (packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    line, packed = envelope.MAGIC + b"1 0\n", start + again * (2 * MOST_MEMORY_BYTES >> 20)
    return line + len(packed).to_bytes(envelope.LENGTH_BYTES) + sha256(line + packed).digest() + packed


def in_files():
    with (huge := Path("huge")).open("wb") as file:
        file.truncate(2 * MOST_MEMORY_BYTES)
    Path("huge.zip").symlink_to(huge)
    settings = preferences.Preferences(huge)
    settings.change("master", 0.5)
    return {
        "longer than 65536 bytes": settings.trouble,
        "256 MiB for a zip": raised(ContentError, archives.open_archive, Path("huge.zip")),
        "at most 64 KiB": raised(BenchError, suites.load_suite, "huge"),
        "at most 128 MiB": raised(BenchError, audit.read_start, huge),
        "does not end within 256 MiB": raised(envelope.SaveError, envelope.unseal, endless_save()),
    }


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY_BYTES, MOST_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_S, MOST_CPU_S))
    refusals = in_files() | content() | over_the_channel() | in_text_mode() | of_the_referee()
    json.dump(refusals | on_the_command_line(), sys.stdout)
