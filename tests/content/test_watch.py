import shutil
from contextlib import closing
from threading import Event, Timer

import numpy as np
import pytest

from engine.fronts.content_tools import main
from engine.fronts.content_tools.preview import keep_previewing
from engine.fronts.watch import saves
from engine.media.png import read_png
from engine.protocol.files import write_atomically
from tests.content.pieces import planet, spawn, start, write, write_mod

PATIENCE_S = 60


@pytest.fixture
def stop():
    """Ends a watch that has missed a save, which would otherwise wait for ever."""
    stop = Event()
    timer = Timer(PATIENCE_S, stop.set)
    timer.start()
    yield stop
    timer.cancel()


def test_each_kind_of_save_is_noticed(tmp_path, stop):
    mod = write_mod(tmp_path, "m", start())
    listing = '(content: ["test.content.ron"], resources: ["art/new/sky.png"])'

    def add_sky():
        (mod / "art/new").mkdir(parents=True)
        (mod / "art/new/sky.png").write_text("")

    changes = [
        lambda: write(mod, "broken"),
        lambda: write_atomically(mod / "test.content.ron", b"[]"),
        lambda: (mod / "m.bundle.ron").write_text(listing),
        add_sky,
        lambda: (mod / "art/new/sky.png").write_text("again"),
        lambda: shutil.rmtree(mod),
        lambda: write_mod(tmp_path, "m"),
        lambda: write(mod, start()),
    ]
    with closing(saves([mod], stop)) as watch:
        next(watch)
        for change in changes:
            change()
            next(watch)


def test_a_file_that_the_mod_does_not_use_starts_nothing(tmp_path, stop):
    mod = write_mod(tmp_path, "m", start())
    watch = saves([mod], stop)
    next(watch)
    for name in ("preview.png", ".test.content.ron.swp"):
        (mod / name).write_text("")
    Timer(0.3, stop.set).start()
    assert list(watch) == []


def test_lint_reports_again_at_each_save(tmp_path, monkeypatch, capsys):
    def edits(paths):
        yield
        write(tmp_path, "Scenari(())")
        yield

    monkeypatch.setattr("engine.fronts.watch.saves", edits)
    main(["lint", "--watch", str(write(tmp_path, start()))])
    lines = capsys.readouterr().out.splitlines()
    assert (lines[0], lines[-1]) == ("0 errors, 0 warnings", "1 error, 0 warnings")


def test_a_fault_is_written_across_the_last_good_preview(tmp_path):
    out, seen = tmp_path / "out.png", []

    def edits():
        for text in (start(spawn("a", planet())), "Scenari(())", start(spawn("a", planet(), "(900, 0, 0)"))):
            write_mod(tmp_path, "m", text)
            yield
            seen.append(read_png(out))

    keep_previewing("test", [tmp_path / "m"], out, edits())
    good, faulty, mended = seen
    assert np.array_equal(good[:-200], faulty[:-200]) and not np.array_equal(good, mended)
    assert [picture[-5, 5, 0] > 100 for picture in seen] == [False, True, False]
