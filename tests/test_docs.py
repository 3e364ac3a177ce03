import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    return [(page.parent / path).resolve() for path in re.findall(r"\]\((?!http)([^)#]+)[^)]*\)", prose)]


def test_every_link_leads_to_a_file():
    assert [
        (page.name, path.name) for page in (README, *PAGES) for path in links(page) if not path.exists()
    ] == []


def test_the_readme_lists_every_page():
    assert set(PAGES) <= set(links(README))


def test_the_readmes_agent_wins_the_hunt(tmp_path):
    [agent] = re.findall(r"```python\n(.*?)```", README.read_text(), flags=re.DOTALL)
    (tmp_path / "my_agent.py").write_text(agent)
    [command] = re.findall(
        r"^voidhelm (bench play hunt .*my_agent.*?) +#", README.read_text(), flags=re.MULTILINE
    )
    words = shlex.split(command.replace("cmd:python", f"cmd:{sys.executable}"))
    subprocess.run([sys.executable, "-m", "engine", *words], cwd=tmp_path, check=True, capture_output=True)
    assert json.loads((tmp_path / "first" / "score.json").read_text())["outcome"] == "victory"
