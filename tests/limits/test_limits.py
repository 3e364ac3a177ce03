"""The page of limits is true, and input past a limit is refused within a cap on memory and CPU time."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from bench import blame
from bench.agents import fitting, process
from bench.gym import vector
from bench.referee import place, referee, switchboard
from bench.referee import process as game
from bench.requests import gestures, reading
from bench.requests import parsing as requests
from bench.runs import audit, clock
from bench.sweep import seeds
from bench.tasks import suites
from bench.viewer import listing, server
from components.constants import MOST_SEATS
from components.mission import MOST_LINES_KEPT
from content import archives, bundles, design
from content.decode import infix, scalars
from content.defs import actions, node
from content.lint import bodies, sections
from content.ron import lexer, parser
from engine.audio import library as sounds
from engine.core import preferences
from engine.core.saves import envelope, slots
from engine.fronts import channel, text
from engine.fronts.channel import lines
from engine.fronts.text.verbs import basics, queueing
from engine.perception import happenings
from engine.protocol import disk, filming, until
from engine.render.imported import figures, gltf, pictures, replacements
from systems.cargo import canisters
from systems.combat import rounds
from systems.jobs import board
from systems.lifecycle import areas, spawn
from systems.orders import cargo, driving, fighting, jobs, order, radio, stations
from systems.physics import carving, collisions
from systems.script import limits as script
from systems.sensing import survey
from systems.ship import purse
from systems.stations import holdings

ROOT = Path(__file__).parents[2]
# The figures of each row of the page, in its order.
FIGURES = [
    [parser.LARGEST_FILE_BYTES >> 20],
    [bundles.LARGEST_BUNDLE_CHARACTERS >> 20, bundles.MOST_CONTENT_FILES],
    [archives.LARGEST_ZIP_BYTES >> 20, archives.MOST_ZIP_ENTRIES],
    [parser.MOST_MARKS],
    [parser.MOST_ENTRIES],
    [lexer.DEEPEST_NESTING],
    [node.LARGEST],
    [scalars.LONGEST_STRING],
    [infix.MOST_TOKENS, infix.DEEPEST_NESTING],
    [design.MOST_SECTIONS],
    [design.MOST_LINK_POINTS],
    [sections.MOST_JOINTS],
    [actions.MOST_SCATTERED],
    [MOST_SEATS],
    [bodies.MOST_HEAPED_PAIRS],
    [bodies.MOST_CLOSE_PAIRS],
    [bodies.MOST_OBJECTS, bodies.MOST_SHIPS, bodies.MOST_SECTIONS_IN_ALL],
    [sounds.LONGEST_S, sounds.MOST_FILE_MB, sounds.LONGEST_TOGETHER_S],
    [pictures.LARGEST_FACE_PX],
    [gltf.LARGEST_FILE_MB, gltf.MOST_TRIANGLES, gltf.MOST_NODES, gltf.MOST_PRIMITIVES, gltf.MOST_PICTURES],
    [gltf.FARTHEST_CELLS],
    [pictures.LARGEST_TEXTURE_PX, pictures.KEPT_PX],
    [replacements.MOST_SHIP_TRIANGLES, replacements.MOST_SHIP_LIMBS],
    [figures.MOST_LIMBS],
    [spawn.MOST_OBJECTS],
    [rounds.MOST_ROUNDS],
    [canisters.MOST_CANISTERS],
    [collisions.MOST_PARTS_TESTED],
    [areas.MOST_BODIES_CHECKED],
    [carving.MOST_VOXELS_SEARCHED],
    [survey.MOST_LOST],
    [holdings.MOST_VISITS],
    [board.MOST_HELD],
    [purse.MOST_CREDITS],
    [script.MOST_ACTIONS_PER_TICK],
    [script.MOST_ECHOES_PER_TICK],
    [script.MOST_SCATTERED_AT_ONCE, script.SCATTERED_REGAINED_PER_TICK],
    [MOST_LINES_KEPT],
    [happenings.MOST_HAPPENINGS, happenings.MOST_OF_OTHERS],
    [until.MAX_CONDITIONS],
    [channel.MOST_LINE_BYTES],
    [lines.MOST_PIXELS],
    [channel.MOST_TICKS_AHEAD],
    [channel.MOST_WAITING_BYTES >> 20],
    [order.MOST_TICKS, driving.MOST_QUEUED_JETS],
    [order.MOST_ID_CHARACTERS, fighting.MOST_MOUNTS],
    [order.FARTHEST_M, cargo.MOST_COUNT],
    [stations.MOST_BERTHS],
    [radio.MOST_SAID_CHARACTERS, radio.SAY_EVERY_S],
    [jobs.MOST_ENDS_KEPT],
    [text.MOST_LINE_BYTES],
    [basics.MOST_WAIT_TICKS, order.MOST_TICKS],
    [queueing.MOST_QUEUED],
    [requests.MAX_REQUEST_BYTES >> 20, reading.MAX_NESTING, requests.MAX_NOTE_BYTES >> 20],
    [reading.MAX_UNKNOWN_KEYS],
    [gestures.MAX_ACT_TICKS, gestures.MAX_AIM_TICKS],
    [gestures.MAX_GESTURES, gestures.MAX_ACT_LINES],
    [gestures.MAX_PIXELS],
    [gestures.MAX_NAME_CHARS, gestures.MAX_TEXT_CHARS],
    [gestures.MAX_ORDER_BYTES],
    [requests.MAX_PROSE_CHARS],
    [place.MAX_REFUSALS_TOLD],
    [fitting.MAX_REPLY_CHARS],
    [blame.MOST_FREE_CALLS],
    [requests.MAX_EXPAND_KEYS],
    [switchboard.MAX_CONNECTIONS],
    [game.FIRST_ANSWER_S],
    [game.STEP_S, game.STEP_S_PER_TICK],
    [game.EXIT_S],
    [game.MAX_LINE_BYTES >> 20],
    [clock.MAX_DEADLINES_GIVEN_BACK],
    [referee.FREE_AUDIT_BYTES >> 20, referee.FREE_AUDIT_BYTES_PER_TURN >> 10],
    [process.LOG_HEAD_BYTES >> 20, process.LOG_TAIL_BYTES >> 10],
    [seeds.MAX_RUNS],
    [suites.MAX_FILE_BYTES >> 10],
    [audit.MAX_EVENT_BYTES >> 20],
    [envelope.MOST_BYTES >> 20],
    [slots.MOST_KEPT],
    [filming.MOST_JOBS],
    [vector.MOST_ENVS],
    [disk.KEPT_FREE_BYTES >> 30],
    [preferences.MOST_FILE_BYTES >> 10],
    [server.MOST_CLIP_TICKS / 60],
    [listing.MOST_LOOSE_RUNS, listing.MOST_FOLDERS],
]


def test_the_page_gives_the_constants():
    table = (ROOT / "docs" / "limits.md").read_text().partition("\n## ")[0]
    rows = [line.split(" | ") for line in table.splitlines() if "|" in line]
    stated = [[float(each.replace(",", "")) for each in re.findall(r"\d[\d,.]*", row[2])] for row in rows[2:]]
    assert stated == FIGURES


def test_input_past_each_limit_is_refused_by_name_within_the_caps(tmp_path):
    # Each of numpy's threads would reserve memory of its own.
    environment = os.environ | {"PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "tests.limits.overruns"]
    refusals = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))
    assert refusals
    assert {cause: said[:300] for cause, said in refusals.items() if cause not in said} == {}
