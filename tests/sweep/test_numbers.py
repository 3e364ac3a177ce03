"""The statistics, the comparison with a baseline, and the index as later releases must read it."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from bench.runs.audit import TaskPlayed
from bench.support import secrets
from bench.support.budget import Budget
from bench.sweep import terminal
from bench.sweep.compare import compare, rules_notice
from bench.sweep.index import read_index
from bench.sweep.results import summary
from bench.sweep.seeds import parse_seeds, spell_seeds
from bench.sweep.stats import holm, sign_test, wilson
from bench.sweep.wording import percent
from content.catalog import load_catalog
from tests.sweep.harness import made_up


def test_the_statistics_give_their_textbook_values():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(0, 50) == pytest.approx((0, 0.0713), abs=1e-4)
    assert [sign_test(*split) for split in ((0, 0), (6, 0), (1, 9), (5, 5))] == [1, 2 / 64, 22 / 1024, 1]
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])
    assert [percent(share) for share in (0, 0.002, 0.996, 0.99999, 1)] == [
        "0%",
        "0.2%",
        "99.6%",
        "99.9%",
        "100%",
    ]


def test_ticks_to_win_are_those_of_the_outcome_in_honest_wins():
    (row,) = summary(made_up("WLWCC"))
    assert (row["wins"], row["cheated"], row["median_ticks_to_win"]) == (2, 2, 101)


@pytest.mark.parametrize(
    ("before", "after", "pairs", "verdict"),
    [
        ("LLLLLL", "WWWWWW", 6, "better"),
        ("WWWWWWW", "LLLCCCW", 7, "worse"),
        ("LLLLLL", "WWWWW WWWW", 5, "too few seeds"),
        ("LLLLWWWW", "WWWWWLLW", 8, "within noise"),
        ("WL", "WL", 2, "same"),
        ("LLLLLLWWWWWW", "WWWWWWUUUUUU", 12, "undecided"),
        ("WWWWWWUUUUUU", "LLLLLLWWWWWW", 12, "undecided"),
        ("WWW", "WWU", 3, "undecided"),
        ("LLLLLLLLLW", "WWWWWWWWWU", 10, "better"),
        ("WWWWWWWWWU", "LLLLLLLLLW", 10, "worse"),
    ],
)
def test_a_baseline_is_compared_on_the_seeds_that_both_played(before, after, pairs, verdict):
    (comparison,) = compare(made_up(after), made_up(before))
    assert (comparison.changes[0].pairs, comparison.changes[0].verdict) == (pairs, verdict)


@pytest.mark.parametrize(
    ("last", "told"), [(50, "better (p=0.021)"), (5000, "better on 9 (p=0.021), though not")]
)
def test_a_verdict_says_when_one_seed_outweighs_the_rest(last, told):
    def taking(damages):
        index = made_up("W" * len(damages))
        index.runs[:] = [
            replace(run, score=replace(run.score, damage_taken=damage))
            for run, damage in zip(index.runs, damages, strict=True)
        ]
        return index

    assert told in next(terminal.changes(compare(taking([0] * 9 + [last]), taking([10] * 10))))


def test_unfinished_runs_leave_only_the_extremes():
    index = made_up("WWLDU")
    (row,) = summary(index)
    assert (row["win_rate"], row["win_interval"], row["win_bounds"]) == (None, None, (0.4, 0.6))
    assert (row["median_ticks_to_win"], row["mean_damage"]) == (None, None)
    titles, figures = terminal.results_table(index).splitlines()
    assert (titles.split()[6:8], " ".join(figures.split()[2:9])) == (
        ["unfinished", "deadline"],
        "2/5 40% to 60% \N{EN DASH} 1 1",
    )
    (comparison,) = compare(index, made_up("WWWWW"))
    assert [(change.key, change.after) for change in comparison.changes] == [("win_rate", (0.4, 0.6))]


def test_a_later_attempts_win_and_a_deadline_are_counted_apart():
    (row,) = summary(made_up("WAAD"))
    assert [row[key] for key in ("wins", "later_wins", "deadline", "win_rate", "win_bounds")] == [
        1,
        2,
        1,
        0.25,
        (0.25, 0.25),
    ]


def test_across_rules_no_agent_is_better_or_worse():
    new, old = made_up("LLLLLL"), made_up("WWWWWW", rules="other")
    assert compare(new, old)[0].changes[0].verdict == "differs"
    assert ("other rules" in rules_notice(new, old), rules_notice(new, new)) == (True, None)


def test_a_new_agent_meets_the_one_it_replaces_and_other_budgets_are_named():
    (comparison,) = compare(made_up("W", agent="new"), made_up("L", agent="old", budget=Budget(turns=1)))
    assert (comparison.old.agent.id, comparison.caveats) == ("old", ["the budgets differ"])


def test_other_content_and_other_task_versions_are_not_compared():
    first, second = (made_up("W", task=TaskPlayed("park", "easy", version)) for version in (1, 2))
    found = compare(second, first) + compare(made_up("W"), made_up("W", content_hash="other"))
    assert [(comparison.changes, comparison.obstacle) for comparison in found] == [
        ([], "the baseline played version 1 of the task"),
        ([], "the baseline played other content"),
    ]


def test_an_index_of_format_1_opens():
    """The file is as the first release wrote it. Never write it again."""
    index = read_index(Path(__file__).with_name("index_format_1.json"))
    assert [(row["runs"], row["wins"], row["failed"]) for row in summary(index)] == [(1, 1, 0), (0, 0, 1)]
    assert index.cost == 0.25


def test_seeds_are_read_as_typed():
    assert spell_seeds(parse_seeds("7, 0 - 2,3")) == "0-3,7"


@pytest.mark.parametrize(
    "line",
    [
        "cmd:a --api-key KEY --model m",
        "cmd:a --apiKey=KEY",
        "cmd:a --token 'KEY'",
        "cmd:env OPENAI_API_KEY=KEY a",
        "cmd:sh -c 'HF_TOKEN=KEY a'",
        "cmd:a -H 'Authorization: Bearer KEY'",
        "cmd:a -H 'x-api-key: KEY'",
        "cmd:a --url https://me:KEY@models.example/v1",
        "cmd:a --url https://models.example/v1?key=KEY&v=2",
        """cmd:a --config '{"api_key": "KEY"}'""",
        "cmd:a -k sk-KEY0123456789",
        "cmd:a 0123456789abcdef01234567KEY",
    ],
)
def test_a_key_in_a_command_line_is_found(line):
    line = line.replace("KEY=KEY", "key=KEY").replace("KEY", "swordfish")
    assert "swordfish" not in secrets.shown(line)
    assert secrets.shown(line).count(secrets.MASK) == 1


def test_what_only_looks_like_a_key_is_kept():
    line = (
        "cmd:a --max-tokens 100000000 --key-file my/secret.txt --tokenizer bert-base task-slingshot-normal-1"
    )
    assert secrets.shown(line) == line


def test_a_scenario_can_be_won_if_one_that_it_leads_to_can(tmp_path):
    def leading_to(name, then):
        action = f'NextScenario((scenario_id: "{then}", linger: false))'
        fields = f'id: "{name}", name: "", description: "", cubemap: "dep://base/textures/cubemap.png"'
        return f"Scenario(({fields}, events: [(name: OnStart, actions: [{action}])]))"

    path = tmp_path / "chains.content.ron"
    path.write_text(f"[{leading_to('a', 'hunt')}, {leading_to('b', 'c')}, {leading_to('c', 'b')}]")
    catalog = load_catalog(path, installed=False)
    assert [catalog.winnable(name) for name in ("a", "b", "hunt", "range")] == [True, False, True, False]
