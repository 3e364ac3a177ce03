from tests.support import scenario_text, ship
from tests.window.desktop import seated, x_server


def test_a_save_starts_the_scenario_again_and_a_fault_leaves_the_last_one_running(tmp_path):
    def save(word, design="block_cutter"):
        beat = f'TimerStart((key: "t", seconds: 0.2)), DebugMessage((message: "{word}"))'
        pilot = ship("player", design, controller="Player(())")
        file.write_text(scenario_text(pilot, beat, events=f"(name: OnTimerEnd, actions: [{beat}])"))

    def is_told():
        """The notice's amber, where only the sky is otherwise."""
        pixels = seat.screen()[35:70, 60:260]
        return (pixels[..., 0] > pixels[..., 2] + 40).sum() > 150

    file = tmp_path / "test.content.ron"
    save("first")
    with (
        x_server() as display,
        seated(tmp_path, display, f"--scenario-file={file}", "--watch", "--mute") as seat,
    ):
        seat.wait_for_line("watching for saves")
        assert not is_told()
        save("second", "block_cuter")
        seat.wait_for_line("did you mean `block_cutter`?")
        beats = seat.log.count("first")
        seat.wait(lambda: seat.log.count("first") > beats and is_told(), "the old script, under the notice")
        save("third")
        seat.wait(lambda: seat.log.count("third") > 2 and not is_told(), "the new script")
        assert "Traceback" not in seat.log
