"""Checks that the manual's links lead somewhere, and that the README lists every page."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def links_of(page):
    """Each as a file and a heading, which may be empty."""
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose_of(page))
    return [((page.parent / path).resolve() if path else page, heading) for path, heading in targets]


def headings_of(page):
    titles = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]


class Manual(unittest.TestCase):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, heading in links_of(page):
                with self.subTest(page=page.name, target=target.name):
                    self.assertTrue(target.exists())
                    if heading:
                        self.assertIn(heading, headings_of(target))

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {target for target, _ in links_of(PAGES[0])}, set())


if __name__ == "__main__":
    unittest.main()
