"""The manual's links, and the paths that it names, lead somewhere."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").rglob("*.md"))
TEXTS = [*sorted(ROOT.glob("*.md")), *PAGES]
FENCED = re.compile(r"```.*?```", re.DOTALL)


def links(page):
    """Each as its file, and the heading in it or ''."""
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    found = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_to_its_heading():
    broken = [
        (page.name, path.name, anchor)
        for page in TEXTS
        for path, anchor in dict.fromkeys(links(page))
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_path_in_the_checkout_that_a_page_names_is_there():
    path = re.compile(r"`((?:bench|components|content|engine|examples|systems|tests|tools)/[a-z0-9_/.-]*)`")
    named = {(page.name, each) for page in TEXTS for each in path.findall(page.read_text())}
    assert len(named) > 30
    assert {(page, each) for page, each in named if not (ROOT / each).exists()} == set()


def test_the_readme_lists_every_page():
    assert set(PAGES) <= {path for path, _ in links(README)}
