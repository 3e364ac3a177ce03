import numpy as np
import pytest

from components.events import Cue, Struck
from components.mission import Mission
from components.ship import Hull
from engine.audio.cues import COCKPIT, MACHINERY
from engine.audio.limiter import CEILING
from engine.audio.samples import RATE_HZ
from engine.core.inputs import Key, KeyTap
from systems.physics.damage import wound
from tests.audio.listening import Listening, first_tick, listen, play_sound, rms
from tests.support import (
    ABOUT_FACE,
    DRIVE,
    GUNSHIP_PDCS,
    PLAIN,
    STANCE,
    Play,
    base_game,
    block,
    inline,
    player,
    rock,
    section,
    ship,
    spawn,
)

WARSHIP = "block_line_warship"


def firing(*others, guns=GUNSHIP_PDCS):
    return listen(player(), *others).press(STANCE).run(70).fire(*guns)


def destroy(play, id, share=1.0):
    hull = play.of(id, Hull)
    for part, hp in enumerate(hull.hp):
        wound(play.sim, play.sim.find(id), hull, part, hp * share)


def test_every_notice_has_a_sound():
    """A defeat is heard as the scenario's outcome, and a charge for as long as it lasts."""
    assert {*COCKPIT, *MACHINERY} == set(Cue) - {Cue.DEFEATED, Cue.RAILGUN_CHARGE}


def test_a_ship_at_rest_is_nearly_silent():
    play = listen(player()).run(60)
    assert play.names() == set()
    assert 0.0 < np.abs(play.mix()).max() < 0.05


def test_the_drive_swells_and_stops_with_the_throttle():
    play = listen(player()).press(DRIVE).run(3)
    early = play.voices[-1][0]
    late = play.run(60).voices[-1][0]
    assert play.sounding() == {"thruster_vector_loop"}
    assert late.gains[0] > early.gains[0] and late.speed > early.speed
    assert play.release(DRIVE).run(90).sounding() == set()


def test_the_jets_hiss_while_they_push():
    play = listen(player()).press("flight.rcs_modifier").aim(30, 0, ticks=10, wire="flight.rcs_aim")
    assert play.sounding() == {"rcs_loop"}
    assert play.run(40).sounding() == set()


def test_a_pause_stops_the_loops_and_a_resume_brings_them_back():
    play = listen(player()).press(DRIVE).run(30)
    play.pending.append(KeyTap("Escape"))
    assert not play.run(40).mix(5).any()
    play.pending.append(KeyTap("Escape"))
    assert play.run(3).sounding() == {"menu_back", "thruster_vector_loop"}


def test_the_screens_answer_their_keys():
    play = listen(player()).run()
    for key in ("Backquote", "Tab", "KeyM", "Escape"):
        play.pending.append(Key(key))
        play.run()
    heard = [voice.sample.stock for voice in play.starts()]
    assert heard == ["menu_toggle", "menu_select", "menu_focus", "menu_back"]


def test_six_turrets_rise_and_stow_as_one_sound():
    play = listen(player()).press(STANCE).run(60).release(STANCE)
    play.until(lambda: "pdc_stow_close" in play.sounding(), 900)
    heard = [voice.sample.stock for voice in play.run(5).starts()]
    assert heard == ["pdc_stow_open", "safety_on", "pdc_stow_close"]


def test_six_guns_are_a_roar_with_a_beat_and_no_buzz():
    roar = firing().run(180).mix(120)[:, 0]
    one = firing(guns=GUNSHIP_PDCS[:1]).run(180).mix(120)[:, 0]
    assert 1.2 < rms(roar) / rms(one) < 2.0
    likeness = np.fft.irfft(np.abs(np.fft.rfft(np.diff(roar))) ** 2)
    assert likeness[RATE_HZ // 400 : RATE_HZ // 30].max() < 0.1 * likeness[0], "no pitch at 60 or 100 Hz"
    loudness = rms(np.diff(roar, prepend=0.0).reshape(-1, 441).T)
    assert np.quantile(loudness, 0.9) > 2.0 * np.quantile(loudness, 0.1), "single blows stand out"


def test_a_burst_ends_in_a_tail_and_an_empty_gun_says_so():
    play = firing(guns=GUNSHIP_PDCS[:1])
    play.until(lambda: "ammo_dry" in play.sounding(), 400)
    play.release(f"section.{GUNSHIP_PDCS[0]}").run(30)
    assert play.sounding() >= {"turret_tail"} and "turret_loop" not in play.sounding()
    assert "dry_fire" in play.fire(GUNSHIP_PDCS[0]).run().sounding()


@pytest.mark.parametrize(
    ("target", "names"),
    [
        (ship("target", "block_hauler", (0, 0, -500)), {"impact", "plate_lost", "explosion"}),
        (rock("target", 60.0, (0, 0, -500)), {"impact_rock"}),
    ],
)
def test_a_hail_of_hits_is_thinned_to_a_rattle(target, names):
    play = listen(player(), target).lock("target", combat=True).fire(*GUNSHIP_PDCS).run(120)
    assert play.names() >= {"lock_on", *names}
    hits = sum(isinstance(event, Struck) for event in play.events)
    assert 10 < len(play.starts("impact") + play.starts("impact_rock")) < min(40, hits / 4)


def test_the_railgun_charges_fires_and_reloads():
    play = listen(
        player(WARSHIP, extra="inventory: {RailSlug: 2}"), ship("wall", block(5, 5, 2), (0, 0, -400))
    )
    play.press(STANCE).run(2).tap("section.spinal_lance")
    assert "railgun_charge" in play.sounding()
    play.until(lambda: "railgun_fire" in play.sounding(), 100)
    play.until(lambda: "railgun_reload" in play.sounding(), 1500)
    assert play.names() >= {"impact_pierce", "impact_heavy"}


def test_the_safety_cuts_off_a_railguns_charge():
    play = listen(player(WARSHIP)).press(STANCE).run(2).tap("section.spinal_lance").run(20)
    assert "railgun_charge" in play.sounding()
    assert "railgun_charge" not in play.release(STANCE).run(25).sounding()


def test_a_torpedo_is_heard_from_its_door_to_its_blast():
    play = listen(player(WARSHIP), ship("target", "block_hauler", (0, 0, -900)))
    play.lock("target", combat=True).tap("section.torpedo_port")
    play.until(lambda: "torpedo_detonate" in play.sounding(), 900)
    assert play.names() >= {"bay_door", "torpedo_launch", "torpedo_loop"}


@pytest.mark.parametrize(("x", "near"), [(-400, 0), (400, 1)])
def test_a_blast_to_one_side_is_louder_on_that_side(x, near):
    play = listen(player(), ship("other", "block_cutter", (x, 0, 0))).run()
    destroy(play, "other")
    levels = rms(play.run(40).mix())
    assert "destroy_ship" in play.names()
    assert levels[near] > 3.0 * levels[1 - near]


def test_a_far_blast_is_faint_and_a_farther_one_unheard():
    levels = []
    for range_m in (190, 1500, 3400):
        play = listen(player(), ship("other", "block_cutter", (0, 0, -range_m))).run()
        destroy(play, "other")
        levels.append(rms(play.run(30).mix()[:, 0]))
    assert levels[0] > 1.5 * levels[1] > 5.0 * levels[2]
    assert play.names() == set()


def test_the_cockpit_warns_of_a_lock_and_a_failing_hull_and_other_cockpits_are_unheard():
    raider = ship("raider", at=(0, 0, -900), rotation=ABOUT_FACE, controller="AI(())")
    play = listen(player(), raider).run()
    play.until(lambda: "warn_lock" in play.sounding(), 600)
    destroy(play, "raider", 0.75)
    assert not play.run(2).names() & {"warn_hull", "lock_on"}
    destroy(play, "player", 0.75)
    assert [voice.gains for voice in play.run().starts("warn_hull")] == [(1.0, 1.0)]


def test_a_brawl_never_clips():
    raiders = [ship(f"r{x}", WARSHIP, (x, 0, -350), ABOUT_FACE, "AI(())") for x in (-150, 150)]
    play = firing(*raiders).press(DRIVE).run(100)
    destroy(play, "r150")
    destroy(play, "player")
    assert 0.95 * CEILING < np.abs(play.run(60).mix()).max() <= CEILING + 1e-6


@pytest.mark.parametrize(
    ("action", "name"),
    [
        ('Objective((id: "b", message: "Go"))', "objective_new"),
        ('ObjectiveComplete((id: "a"))', "objective_complete"),
        ('NarrativeCue((speaker: "Base", text: "Hello"))', "radio"),
        ("Outcome((outcome: Victory))", "victory"),
        ("Outcome((outcome: Defeat))", "defeat"),
    ],
)
def test_the_missions_news_is_sounded_once(action, name):
    later = f"(name: OnTimerEnd, actions: [{action}])"
    play = listen(
        'Objective((id: "a", message: "Wait"))', 'TimerStart((key: "t", seconds: "0.1"))', events=later
    )
    assert [voice.sample.stock for voice in play.run(30).starts()] == ["objective_new", name]


@pytest.mark.parametrize("ref", ["base/sounds/mining_pulse.wav", "dep://base/sounds/mining_pulse.wav"])
def test_a_scenario_plays_a_sound_at_its_volume(ref):
    play = listen(events=first_tick(play_sound(ref, 0.5))).run(3)
    assert [(voice.sample.stock, voice.gains) for voice in play.starts()] == [("mining_pulse", (0.5, 0.5))]


def test_a_loop_that_is_played_once_starts_and_ends_at_rest():
    (voice,) = listen(events=first_tick(play_sound("base/sounds/rcs_loop.wav"))).run().starts()
    assert voice.sample.wave[0] == voice.sample.wave[-1] == 0.0


def test_a_crate_is_heard_when_the_player_reaches_it():
    sound = 'pickup_sound: Some("base/sounds/salvage_pickup.wav")'
    play = listen(
        player(), spawn("crate", f"SalvageCrate((size: 5, area_radius: 30, {sound}))", (0, 0, -120))
    )
    assert play.run(5).names() == set()
    play.press(DRIVE).until(lambda: "salvage_pickup" in play.sounding(), 200)


def test_docking_and_undocking_are_heard_in_full():
    def port(at_z, rotation):
        return inline(
            section("bridge", "basic_controller", (0, 0, 0)),
            section("port", "docking_port", (0, 0, at_z), rotation),
        )

    play = listen(player(port(-1, PLAIN)), ship("host", port(1, ABOUT_FACE), (0, 0, -35)))
    play.lock("host").tap("flight.dock").run(30).tap("flight.dock")
    assert [voice.gains for voice in play.starts("dock_clamp") + play.starts("dock_release")] == [
        (1.0, 1.0)
    ] * 2


def test_a_base_path_with_no_sound_is_silent():
    assert not listen(events=first_tick(play_sound("base/sounds/kazoo.wav"))).run(5).mix().any()


def test_a_new_scenario_ends_the_sounds_of_the_old():
    play = listen(player(), events=first_tick(play_sound("base/sounds/destroy_ship.wav"))).press(DRIVE).run(9)
    play.release(DRIVE).game.start("hunt")
    assert play.run(30).sounding() == {"objective_new"}


def test_listening_changes_nothing_in_the_game_and_sounds_the_same_each_time():
    plays = [kind(base_game("hunt")) for kind in (Play, Listening, Listening)]
    for play in plays:
        play.press(DRIVE, STANCE).run(50).fire(*GUNSHIP_PDCS).run(40)
    assert plays[0].sim.one(Mission).scenario == "hunt"
    assert len({play.game.state_hash for play in plays}) == 1
    assert np.array_equal(plays[1].mix(), plays[2].mix())
