"""The film of a match: whose rails it shows, where, and in what colours."""

import json
from pathlib import Path

import numpy as np
import pytest

from bench.cli import main
from bench.commands import replay
from bench.film.rail import Rail
from bench.film.timeline import Timeline, stories
from engine.protocol.filming import SEAT_COLOURS
from tests.bench.test_movie import SKY, acted, answered, has_colour, pictures

COLOURS = [[round(255 * channel) for channel in colour[:3]] for colour in SEAT_COLOURS]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_match(seats):
    """Each seat types more than its rail can hold."""
    seated = [{"agent": f"agent-{seat}-{'x' * 40}", "budget": {}} for seat in range(seats)]
    events = [{"event": "run_start", "scenario": "arena:duel", "goal": "Win.", "seed": 7, "seats": seated}]
    for seat in range(seats):
        own = [answered(1), *acted({"text": f"by-{seat} " * 99}, until=90)]
        events += [event | {"seat": seat} for event in own]
    Path("audit.jsonl").write_text("".join(json.dumps(event) + "\n" for event in events))
    return Path("audit.jsonl")


def painted(story):
    image = np.full((720, 1280, 3), SKY, np.uint8)
    for layer in Rail(Timeline(story, 90), 1280, None).layers(89):
        layer.paint(image)
    return image


@pytest.mark.parametrize("seats", [2, 3, 8])
def test_each_seat_has_a_rail_of_its_own_acts_in_its_own_colour_and_place(seats):
    covered = np.zeros((720, 1280), int)
    for seat, story in enumerate(stories(write_match(seats), None, None)):
        timeline, image = Timeline(story, 90), painted(story)
        assert timeline.header(89).startswith(f"SEAT {seat} agent-{seat}")
        assert all(f"by-{seat}" in line.text for line in timeline.lines(89))
        assert [has_colour(image, colour) for colour in COLOURS] == [each == seat for each in range(8)]
        covered += (image != SKY).any(axis=2)
    assert seat == seats - 1 and covered.max() == 1 and not covered[360:].any()


def test_a_followed_seat_has_the_only_rail_in_its_colour():
    (story,) = stories(write_match(2), None, 1)
    assert story.title.startswith("arena:duel   SEAT 1 agent-1") and has_colour(
        painted(story)[:, :300], COLOURS[1]
    )


@pytest.mark.parametrize(
    ("flags", "camera", "seat"),
    [([], "cinematic", 0), (["--follow", "1"], "chase", 1), (["--camera", "overhead"], "overhead", 0)],
)
def test_a_match_is_filmed_for_a_spectator_unless_asked_otherwise(monkeypatch, flags, camera, seat):
    asked = []
    monkeypatch.setattr(replay, "replay", lambda audit, out, recording, *_: asked.append(recording))
    main(["replay", str(write_match(2)), "--movie", "a.mp4", *flags])
    assert (asked[0].camera, asked[0].seat) == (camera, seat)


def test_a_seat_that_is_not_there_is_refused_before_the_match(capsys):
    seats = ["--seat", "rung:1"] * 2
    assert main(["match", "arena:duel", *seats, "--movie", "a.mp4", "--follow", "2"]) == 1
    assert "no seat 2 to follow: the run has seats 0 to 1" in capsys.readouterr().err
    assert not [*Path().iterdir()]


def test_the_movie_of_a_match_has_both_rails():
    film = ["--movie", "out.mp4", "--size", "320x180", "--graphics", "low", "--jobs", "1", "--to-tick", "2"]
    assert main(["match", "arena:duel", *["--seat", "rung:1"] * 2, "--ticks", "9", "--seed", "1", *film]) == 0
    headers = pictures()[-1][5:11]
    for corner, seat in ((headers[:, 8:40], 0), (headers[:, -90:-8], 1)):
        red, _, blue = corner.mean(axis=(0, 1))
        assert (red - blue) * np.sign(COLOURS[seat][0] - COLOURS[seat][2]) > 3
