"""The page in headless Chromium."""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

import neurowordle as nw

pytestmark = pytest.mark.slow

WIDE, PHONE = 1280, 360
OPEN_ALL = "document.querySelectorAll('details').forEach(part => part.open = true)"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or not find_spec("playwright"):
        problem = "needs chromium on the PATH, and the `browser` extra"
        if os.environ.get("NEUROWORDLE_REQUIRE_BROWSER") == "1":
            pytest.fail(f"a browser is demanded, but this {problem}", pytrace=False)
        pytest.skip(problem)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # No name resolves, so not even the browser's own services reach a network.
        yield playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@contextmanager
def opened(browser, path, width=WIDE, scheme="light"):
    """Fails on any console message, script error or dialog, and on any request but the page's."""
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    complaints, requests = [], []
    for event in ("console", "pageerror"):
        page.on(event, lambda complaint: complaints.append(str(complaint)))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert (complaints, requests) == ([], [path.as_uri()])


@pytest.fixture(scope="module")
def report(browser, real_run, tmp_path_factory):
    """A run with its network, beside a solver."""
    path = tmp_path_factory.mktemp("pages") / "report.html"
    return nw.report([real_run, "buckets"], path, answers=real_run / "answers.txt")


@pytest.mark.parametrize("width", [WIDE, PHONE])
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_is_quiet_offline_and_fits_the_screen(browser, report, width, scheme):
    with opened(browser, report, width, scheme) as page:
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        charts = page.locator("[role=img]").all()
        assert len(charts) == 8
        assert all(chart.bounding_box()["width"] > 200 for chart in charts)

        line = page.locator(".charts path[style*='--series-0']").first
        blue = {"light": "rgb(0, 114, 178)", "dark": "rgb(86, 180, 233)"}[scheme]
        assert line.evaluate("path => getComputedStyle(path).stroke") == blue


def test_the_tree_folds_open(browser, report):
    with opened(browser, report) as page:
        branch = page.locator("#player-0 .tree details details").first
        inner = branch.locator("> :not(summary)").first
        assert not inner.is_visible()
        branch.locator("> summary").click()
        assert inner.is_visible()


def test_markup_in_names_and_metadata_stays_text(
    browser, run_full_of_markup, real_run, markup, tmp_path
):
    path = nw.report([run_full_of_markup, real_run], tmp_path / "report.html")
    with opened(browser, path, PHONE) as page:
        page.evaluate(OPEN_ALL)
        assert page.locator("img, script").count() == 0
        assert markup in page.title()
        for place in ("nav", ".summaries", ".legend", ".charts", "#training .facts", "#network-0"):
            assert markup in page.locator(place).first.inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_these_checks_notice_a_page_that_fetches(browser, tmp_path):
    (tmp_path / "bad.html").write_text('<img src="absent.png">')
    with (
        pytest.raises(AssertionError),
        opened(browser, tmp_path / "bad.html"),
    ):
        pass
