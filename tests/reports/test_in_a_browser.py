"""The HTML pages in a real browser."""

import pytest
from reports.browser import CHROMIUM, DRIVER, launch, visit
from reports.made_up import HOSTILE, report, rule, saying

from mctscheck.reports import files, matrix
from mctscheck.reports.comparison import compare

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver on PATH"),
]

LOWEST_CONTRAST = """
const pixel = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
const light = colour => {
  pixel.fillStyle = colour; pixel.fillRect(0, 0, 1, 1);
  const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data]
    .map(c => c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const behind = e => (c => c == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c)(
  getComputedStyle(e).backgroundColor);
const ratios = [...document.querySelectorAll("main *")].filter(e => e.textContent.trim())
  .map(e => light(getComputedStyle(e).color) / light(behind(e))).map(r => Math.max(r, 1 / r));
return [Math.min(...ratios), light(behind(document.body))];
"""


@pytest.fixture(scope="module")
def browser():
    with launch() as browser:
        yield browser


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    failing = saying(HOSTILE["html"] + "unbroken" * 12)
    files.write_report(failing, folder)
    others = [report(rule("play.win"), engine=f"engine_{n}.py:search") for n in range(8)]
    files.write_text(folder / "matrix.html", matrix.as_html(compare([failing, *others], [""] * 9)))
    return folder


@pytest.mark.parametrize("name", ["report.html", "matrix.html"])
@pytest.mark.parametrize(("width", "scheme"), [(1100, "light"), (360, "dark")])
def test_a_page_fits_is_legible_and_stands_alone(browser, folder, name, width, scheme):
    visit(browser, folder / name, width, scheme)
    run = browser.execute_script
    run("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert run("return document.documentElement.scrollWidth") <= width
    contrast, background = run(LOWEST_CONTRAST)
    assert contrast >= 4.5
    assert (background > 0.5) == (scheme == "light")
    assert run("return document.querySelectorAll('script, img, link, iframe').length") == 0
    assert run("return performance.getEntriesByType('resource').length") == 0


def test_the_report_opens_with_the_verdict_and_what_to_fix(browser, folder):
    visit(browser, folder / "report.html")
    assert "Does not conform" in browser.find_element("tag name", "h1").text
    heading = browser.find_element("tag name", "h2")
    assert heading.text.startswith(f"Fix first: {HOSTILE['html']}")
    assert heading.location["y"] < 800
    assert "wrong" in browser.find_element("css selector", ".node.marked").text


def test_every_link_leads_somewhere_on_the_page(browser, folder):
    visit(browser, folder / "report.html")
    targets = browser.execute_script(
        "return [...document.links].map(a => !!document.getElementById("
        "a.getAttribute('href').slice(1)))"
    )
    assert targets and all(targets)
