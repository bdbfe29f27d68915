"""The site and the slides, on a phone and on a laptop. REVEAL_JS names a copy of reveal.js 4."""

import os
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from react_course.cli import main
from react_course.publishing.publishing import as_html
from react_course.publishing.slides import deck
from tests.test_grading import grade, plant, submission

pytestmark = pytest.mark.browser

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
# Whatever is wider than its box must scroll, and the page itself must not.
CUT_OFF = """() => [...document.querySelectorAll("html, body *")]
    .filter(node => node.clientWidth && node.scrollWidth > node.clientWidth + 1)
    .filter(node => node.tagName == "HTML" || ["hidden", "clip"].includes(getComputedStyle(node).overflowX))
    .map(node => node.outerHTML.slice(0, 80))"""
SMALLEST_CODE = """() => Math.min(...[...document.querySelectorAll(".input pre")]
    .map(node => parseFloat(getComputedStyle(node).fontSize)))"""
# Go through a deck. For each slide: the lines and pictures that are in view, and those that cross an edge.
WALK = """() => Reveal.getSlides().map((slide, number) => {
    Reveal.slide(number);
    const frame = slide.querySelector(".window").getBoundingClientRect(), seen = [], cut = [];
    const walker = document.createTreeWalker(slide.querySelector(".pages")), range = new Range();
    while (walker.nextNode()) {
        const node = walker.currentNode, name = node.tagName == "IMG" ? "a picture" : node.data?.trim();
        if (!name) continue;
        range.selectNode(node);
        for (const box of range.getClientRects()) {
            if (box.left > frame.right - 2 || box.right < frame.left + 2) continue;
            const inside = box.top > frame.top - 4 && box.bottom < innerHeight && box.left > frame.left - 2;
            (inside ? seen : cut).push(name);
        }
    }
    return {seen, cut};
})"""


@pytest.fixture(scope="module")
def slides(tmp_path_factory):
    if not os.environ.get("REVEAL_JS"):
        pytest.skip("npm install reveal.js@4.0.2, and set REVEAL_JS to its folder")
    folder = tmp_path_factory.mktemp("slides")
    assert main(["slides", str(folder), "--reveal", os.environ["REVEAL_JS"]]) == 0
    return folder


@pytest.fixture
def page(browser):
    with browser.new_page(viewport=LAPTOP) as page:
        yield page


def decks(page, slides):
    page.goto((slides / "index.html").as_uri())
    links = page.locator("li a").evaluate_all("links => links.map(link => link.href)")
    assert len(links) == len(list(slides.glob("??_*.html"))) > 0
    return links


def test_nothing_on_the_site_is_cut_off_on_a_phone(page, tmp_path):
    assert main(["site", str(tmp_path)]) == 0
    page.set_viewport_size(PHONE)
    for path in tmp_path.rglob("*.html"):
        page.goto(path.as_uri())
        assert page.evaluate(CUT_OFF) == [], path.name


def test_nor_is_anything_in_the_class_report_or_the_feedback(page, tmp_path):
    made = submission("A_student_with_a_rather_long_name_and_no_spaces", "04_the_loop", share_right=0.5)
    made.answer_with("04.messages_read", f"raise ValueError({'x' * 200!r})")
    grade(tmp_path, [plant(made, "syntax error")])
    page.set_viewport_size(PHONE)
    assert len(pages := list(tmp_path.rglob("*.html"))) >= 2
    for path in pages:
        page.goto(path.as_uri())
        assert page.evaluate(CUT_OFF) == [], path.name


def test_a_deck_can_be_read_on_a_phone(page, slides):
    page.set_viewport_size(PHONE)
    for link in decks(page, slides):
        page.goto(link)
        assert page.evaluate(CUT_OFF) == [], link
        assert (
            page.locator("section").last.bounding_box()["width"] > 340 and page.evaluate(SMALLEST_CODE) >= 14
        )


def test_every_slide_fits_a_laptop(page, slides):
    for link in decks(page, slides):
        page.goto(link)
        page.wait_for_function("Reveal.isReady()")
        for number, slide in enumerate(page.evaluate(WALK), 1):
            assert slide["seen"] and not slide["cut"], (Path(link).name, number)


def test_what_is_too_long_for_a_slide_goes_on_to_the_next(page, slides):
    names = [f"name{number}" for number in range(150)]
    rows = "".join(f"<div>{name}</div>" for name in names[60:])
    code = new_code_cell("\n".join(names[:60]), outputs=[new_output("display_data", {"text/html": rows})])
    long = deck(new_notebook(cells=[new_markdown_cell("# Long"), code]))
    (slides / "long.html").write_text(as_html(long, "slides.html.j2", reveal="reveal"), encoding="utf-8")
    page.goto((slides / "long.html").as_uri())
    page.wait_for_function("Reveal.isReady()")
    assert [name for slide in page.evaluate(WALK) for name in slide["seen"]] == names
    assert page.evaluate(SMALLEST_CODE) >= 16
