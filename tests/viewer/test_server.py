"""What the viewer's server answers and refuses, and what it makes of single runs."""

import json
import shutil
import socket
import zipfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from bench.cli import main
from bench.runs.story import tell
from bench.runs.track import TRACK, TrackKeeper, decode_chart
from bench.sweep.record import anchor
from bench.viewer import listing, replay
from bench.viewer.listing import Listing
from bench.viewer.pictures import PictureClient, Shot
from bench.viewer.replay import SeekableReplay
from bench.viewer.server import MOST_CLIP_TICKS
from engine.protocol.report import Report, SeatReport, ShipFix, Survey, Tally
from engine.render.drivers import CARD_VARIABLE
from tests.bench.matches import Scripted, match, scenario
from tests.viewer.harness import LAST_TICK, LAST_WORDS
from tools.fuzz.audits import of_a_match
from tools.perf.viewer import Viewer


@pytest.fixture
def get(viewer):
    """Sends a path as it is written. `~` stands for the token."""
    address = urlsplit(viewer.address)

    def send(path, host=address.netloc):
        connection = HTTPConnection(address.netloc)
        connection.request("GET", path.replace("/~/", address.path), headers={"Host": host})
        with connection.getresponse() as answer:
            found = answer.status, answer.getheader("Content-Type"), answer.read().decode()
        connection.close()
        return found

    return send


def test_it_listens_on_loopback_and_needs_its_token_and_its_own_host(get, viewer):
    listening = psutil.Process(int(viewer.processes[0].name)).net_connections()
    assert [each.laddr.ip for each in listening if each.status == "LISTEN"] == ["127.0.0.1"]
    assert [get(path)[0] for path in ("/~/", "/", "/wrong/", "/%C3%A9/index.json")] == [200, 403, 403, 403]
    assert [get("/~/", host)[0] for host in ("localhost:9", "elsewhere.example")] == [200, 400]


def test_it_serves_nothing_outside_its_folder_and_every_file_as_text(get, sweep, talker):
    outside = sweep.parent / "talker.py"
    (sweep / "link").symlink_to(outside)
    (sweep / "away").symlink_to(sweep.parent)
    for path in ("../talker.py", "%2e%2e/talker.py", str(outside), "link", "away/", "away/talker.py", "a%00"):
        assert get(f"/~/{path}")[0] == 404, path
    assert get("/~/report.html")[:2] == (200, "text/plain; charset=utf-8")
    assert 'href="./audit.jsonl"' in get(f"/~/{talker.dir}/")[2]


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("tick=0", 400),
        ("zoom=nan", 400),
        ("width=9999", 400),
        (f"to={MOST_CLIP_TICKS + 2}", 400),
        ("key=x", 404),
    ],
)
def test_a_bad_request_is_refused_in_words(get, talker, query, status):
    assert get(f"/~/-/picture?key={anchor(talker)}&{query}")[:2] == (status, "text/plain; charset=utf-8")


def test_a_wrong_path_or_a_taken_port_is_an_error(tmp_path, sweep, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for argv, cause in (
            ([tmp_path / "none"], "no such file"),
            ([tmp_path], "holds no run"),
            ([sweep / "runs.csv"], "is a file"),
            ([sweep, "--port", taken.getsockname()[1]], "it is in use"),
        ):
            assert main(["view", "--no-browser", "--port=0", *map(str, argv)]) == 1
            assert cause in capsys.readouterr().err


def test_with_no_gl_only_the_picture_is_refused(sweep, talker, monkeypatch):
    monkeypatch.setenv(CARD_VARIABLE, "99")
    with PictureClient() as pictures:
        answer = pictures.ask(Shot(sweep / talker.dir / "audit.jsonl"))
    assert answer.why.startswith("There is no picture: cannot draw")
    assert Listing(sweep).record(anchor(talker))["seats"][0].ending == LAST_WORDS


def test_a_seek_starts_from_a_checkpoint_and_gives_the_audited_state(sweep, talker, monkeypatch):
    monkeypatch.setattr(replay, "CHECKPOINT_EVERY_S", 0.0)
    monkeypatch.setattr(replay, "MOST_CHECKPOINT_BYTES", 1_000_000)
    audit = sweep / talker.dir / "audit.jsonl"
    played = SeekableReplay(audit)
    while played.play_ahead(1.0):
        pass
    assert (played.reached, played.flaw) == (LAST_TICK, None)
    assert sum(map(replay._size, played._checkpoints)) <= 1_000_000 and len(played._checkpoints) > 5
    steps = [event for event in map(json.loads, audit.read_text().splitlines()) if "state_hash" in event]
    for step in reversed(steps):
        assert played.head_at(step["tick"], None).game.state_hash == step["state_hash"]


def test_a_folder_of_runs_opens_with_a_match_a_cut_run_and_those_of_0_1_0(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    match("runs/match", scenario(endings={60: [(1, "Victory"), (0, "Defeat")]}), Scripted(25), Scripted(40))
    cut = Path(shutil.copytree("runs/match", "runs/cut"), "audit.jsonl")
    cut.write_text(cut.read_text().partition('"run_over"')[0])
    zipfile.ZipFile(Path(__file__).parents[1] / "bench/audits_0.1.0/lost.zip").extractall("runs/old")
    listing = Listing(Path("runs"))
    old = listing.record(next(key for key in listing.entries if key.startswith("run/old")))
    assert old["seats"][0].ending and old["moments"][-1].kind == "end" and old["chart"].tracks
    assert "cut short" in listing.record("run/cut")["notes"][0]
    assert [listing.given("run/match", seat, 50)["tick"] for seat in (0, 1)] == [26, 41]

    with Viewer(Path("runs/match/audit.jsonl").absolute()) as viewer:
        page.browser.get(f"{viewer.address}#run/.?t=30")
        page.sees(".why", "seat 1 wins")
        assert "Seat 0: Defeat" in page.text(".ending") and not page.text("#run-close")
        assert "every-40 seat 1, ship1" in page.text(".who")
        truth = page.picture(30)
        page.click(".knowledge button:nth-child(2)")
        assert abs(page.picture(30) - truth).mean() > 2
        assert [each.text for each in page.all(".follow option:enabled")][1:] == ["Follow ship1"]
        page.click("[data-tab=details]")
        page.click(".dir")
        page.sees("ul", "track.json")


def test_a_ship_that_is_destroyed_outright_is_stored_as_defeated_and_one_that_leaves_is_not(tmp_path):
    keeper = TrackKeeper()
    for tick, ids, events in ((1, "abc", []), (61, "a", [{"what": "destroyed", "ship": "b", "tick": 40}])):
        ships = [
            ShipFix(id, 0 if id == "a" else None, "Enemy", False, (tick, 0, 0), (60, 0, 0)) for id in ids
        ]
        seat = SeatReport(0, {"scenario": "s", "events": events}, Tally())
        keeper.take(Report(tick, "", "", True, [seat], Survey(ships, [], [])))
    keeper.save(tmp_path)
    tracks = decode_chart((tmp_path / TRACK).read_bytes()).tracks
    assert [(each.defeated, each.out_tick) for each in tracks] == [(False, None), (True, 40), (False, 61)]
    assert [x for x, _, _ in tracks[0].points] == [1, 16, 31, 46, 61]


def test_no_damage_to_an_audit_stops_its_story_from_being_told(sweep, talker, tmp_path):
    lines = (sweep / talker.dir / "audit.jsonl").read_text().splitlines(keepends=True)
    first_view = next(n for n, line in enumerate(lines) if '"channel_in"' in line)
    for at in (0, first_view, len(lines) - 1):
        event = json.loads(lines[at])
        for key in event:
            for junk in (None, "x", [], {"a": 1}, -1):
                spoilt = [*lines[: at if at < 9 else 9], json.dumps(event | {key: junk}) + "\n"]
                (tmp_path / "audit.jsonl").write_text("".join(spoilt))
                assert Listing(tmp_path).record("run/.")["ticks"] == tell(tmp_path / "audit.jsonl").ticks


@pytest.mark.parametrize(("limit", "listed"), [("MOST_LOOSE_RUNS", 2), ("MOST_FOLDERS", 1)])
def test_a_folder_of_loose_runs_is_listed_only_so_far(tmp_path, monkeypatch, limit, listed):
    for name in "abc":
        (tmp_path / name).mkdir()
        (tmp_path / name / "audit.jsonl").touch()
    monkeypatch.setattr(listing, limit, 2)
    assert [*Listing(tmp_path).entries] == ["run/a", "run/b"][:listed]


def test_a_view_at_a_negative_tick_is_told_as_damage(tmp_path):
    (audit := tmp_path / "audit.jsonl").write_bytes(
        of_a_match().replace(b'"tick":3,"state', b'"tick":-1,"state')
    )
    assert "its tick is negative" in tell(audit).flaw
