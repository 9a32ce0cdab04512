"""Every link between the manual's pages, and every mention of a page in the code, leads somewhere."""

import re
import subprocess

from rig.instance import ROOT

PAGES = [ROOT / "README.md", ROOT / "addon/DOCS.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in link]


def anchors(page):
    """As GitHub makes them."""
    return {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in re.findall(r"(?m)^#+ (.+)", prose(page))}


def leads_somewhere(link, folder, page=None):
    path, _, anchor = link.partition("#")
    target = folder / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_and_anchor_resolves():
    found = [(page, link) for page in PAGES for link in links(page)]
    assert len(found) > len(PAGES)
    assert [f"{page.name}: {link}" for page, link in found if not leads_somewhere(link, page.parent, page)] == []


def test_the_readme_leads_to_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(PAGES[0])}
    assert [page.name for page in ROOT.glob("docs/*.md") if page not in listed] == []


def test_the_pages_that_the_code_names_exist():
    folders = ("container", "custom_components", "blueprints", "examples", "rig", "scripts")
    search = ("grep", "-rhoIE", r"docs/[a-z-]+\.md(#[a-z-]+)?", *folders)
    named = set(subprocess.run(search, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split())
    assert [link for link in named if not leads_somewhere(link, ROOT)] == []
