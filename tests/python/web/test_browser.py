"""The app and the report in headless Chromium. Each page is loaded once and then driven."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

import neurowordle as nw
from sample_runs import MARKUP, add_map, copy_of, full_of_markup, reports, sweep_of

pytestmark = pytest.mark.slow

WIDE, PHONE = 1280, 360
REPETITIVE = (
    ".branches details details > :not(summary), .boards > :nth-child(n + 3)"  # slow for axe
)
OPEN_ALL = """async () => {
    for (let closed; (closed = document.querySelectorAll("details:not([open])")).length; ) {
        closed.forEach(part => part.open = true);
        await new Promise(requestAnimationFrame);
    }
}"""
# Elements that reach past the screen, scroll sideways, or have text that is too small to read.
MISFITS = """() => [...document.querySelectorAll("body *")].filter(part => {
    if (!part.checkVisibility() || part.closest(".uplot, option")) return false;
    const style = getComputedStyle(part);
    const scrolls = style.overflowX === "auto" && part.scrollWidth > part.clientWidth;
    return scrolls || part.getBoundingClientRect().right > innerWidth + 0.5
        || parseFloat(style.fontSize) < 11;
}).map(part => part.outerHTML.slice(0, 150))"""
TICKS = """() => Object.fromEntries([...document.querySelectorAll("line-chart")].map(chart =>
    [chart.ariaLabel, chart.plot.axes.map(axis => axis._values.filter(Boolean))]))"""


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program or not all(map(find_spec, ("playwright", "axe_playwright_python", "uvicorn"))):
        problem = "needs chromium on the PATH, and the `browser` and `web` extras"
        if os.environ.get("NEUROWORDLE_REQUIRE_BROWSER") == "1":
            pytest.fail(f"a browser is demanded, but this {problem}", pytrace=False)
        pytest.skip(problem)
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # No name resolves, so not even the browser's own services reach a network.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[rules])


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@contextmanager
def opened(browser, address, own):
    """Fails on any console message, script error or dialog, and on any request outside `own`."""
    page = browser.new_page(viewport={"width": WIDE, "height": 800}, reduced_motion="reduce")
    complaints, requests = [], []
    for event in ("console", "pageerror"):
        page.on(event, lambda complaint: complaints.append(str(complaint)))
    page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))
    try:
        page.goto(address)
        yield page
        assert (complaints, [url for url in requests if not url.startswith(own)]) == ([], [])
    finally:
        page.close()


@pytest.fixture
def visit(browser, app):
    home = app.address.geturl()
    return lambda path: opened(browser, home + path, home)


def inspect(page):
    """Wide and light, then narrow and dark with high-contrast tiles. The page is left narrow."""
    from axe_playwright_python.sync_playwright import Axe

    page.evaluate(OPEN_ALL)
    for width, scheme in ((WIDE, "light"), (PHONE, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.evaluate(f"document.documentElement.dataset.contrast = {json.dumps(width == PHONE)}")
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate(MISFITS) == []
        assert page.evaluate("document.documentElement.scrollWidth") == width
        found = Axe().run(page, {"exclude": [REPETITIVE]}).response["violations"]
        assert [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"])
            for fault in found
            if fault["impact"] in ("serious", "critical")
        ] == []


def test_the_list_of_runs_and_comparisons(visit, expect, root, real_run):
    with visit("") as page:
        listing = page.locator("[data-live]")
        expect(listing).to_contain_text("No runs here yet")
        copy_of(real_run, root / "plain", reports(20), generations=40)
        sweep_of(real_run, root / "sweep")
        page.get_by_label("Compare runs/plain").check()
        page.get_by_label("Compare runs/sweep").check()
        full_of_markup(real_run, root)
        expect(listing).to_contain_text(MARKUP)
        expect(page.get_by_label("Compare runs/plain")).to_be_checked()
        inspect(page)

        page.get_by_label(f"Compare runs/{MARKUP}").check()
        page.get_by_role("button", name="Compare").press("Enter")
        expect(page.locator(".legend")).to_contain_text(MARKUP)
        expect(page.locator("#sweep")).to_contain_text("66.7%")
        inspect(page)
        assert page.locator("main img, main script").count() == 0
        assert page.locator("line-chart").first.evaluate("chart => chart.plot.bands.length") == 1
    for folder in root.iterdir():
        shutil.rmtree(folder)


def test_a_runs_page_follows_the_run(visit, expect, root, real_run, random_model):
    folder = copy_of(real_run, root / "live", reports(3), generations=10)
    add_map(folder)
    with visit("run?name=runs/live") as page:
        expect(page.locator(".summaries")).to_contain_text("3 generations")
        page.locator("#player-0").scroll_into_view_if_needed()
        expect(page.locator("#player-0")).to_contain_text("Hollow: the optimum")
        inspect(page)

        chart = page.locator("line-chart").first
        chart.scroll_into_view_if_needed()
        with (folder / "metrics.jsonl").open("a") as file:
            file.write('{"generation": 4, "wins": 30}\n{"generation": 5, "wi')
        expect(page.locator(".summaries")).to_contain_text("30 of 30 won")
        expect(page.locator("#settings")).to_have_attribute("open", "")
        over = chart.locator(".u-over")
        over.hover(position={"x": over.bounding_box()["width"] - 3, "y": 30})
        expect(chart.locator(".readout")).to_contain_text("generation: 4\ntraining answers: 100%")

        nw.Model.load("evolved").save(folder / "best.safetensors")
        page.locator("decision-tree").scroll_into_view_if_needed()
        expect(page.locator("decision-tree summary").first).to_contain_text("CRANE")
        shutil.rmtree(folder)
        expect(page.get_by_role("alert")).to_contain_text("moved or deleted")


def test_a_game_against_a_network(visit, expect):
    with visit("play?player=evolved&seed=4") as page:
        message, rows = page.locator("#message"), page.locator("#own .row:not(.empty)")
        expect(message).to_contain_text("Type a guess")
        page.keyboard.type("qqqqq\n")
        expect(message).to_have_text("QQQQQ is not in the word list.")
        for _ in range(5):
            page.keyboard.press("Backspace")
        page.keyboard.type("Salet\n")
        for key in (*"round", "Enter"):
            page.locator(f"[data-key={key}]").click()
        expect(rows).to_have_count(2)
        assert page.locator("#theirs .board").inner_text().strip() == ""
        inspect(page)

        page.reload()
        expect(rows).to_have_count(2)
        page.keyboard.type("fuzzy\n" * 4)
        expect(message).to_contain_text("It wins")
        answer = re.search(r"found (\w+)", message.inner_text())[1]
        colours = {"g": "green", "y": "yellow", "b": "grey"}
        tiles = zip("SALET", nw.feedback("salet", answer), strict=True)
        spoken = ", ".join(f"{letter} {colours[tile]}" for letter, tile in tiles)
        expect(rows.first).to_have_accessible_name(f"SALET: {spoken}")
        expect(page.locator(".top-words")).to_have_count(len(nw.play(answer).guesses))
        inspect(page)

        page.get_by_label("Against").select_option("buckets")
        page.get_by_label("give it a word").fill("Cigar")
        page.keyboard.press("Enter")
        moves = nw.play("cigar", "buckets").guesses
        expect(message).to_have_text(f"It found CIGAR in {len(moves)}.")
        assert "".join(page.locator(".board").inner_text().split()).lower() == "".join(moves)


def test_advice_on_a_board(visit, expect):
    with visit("advice?board=crane:bbggb") as page:
        message = page.locator("#message")

        def shows(board):
            best = nw.suggest(board).suggestions[0].word.upper()
            expect(page.locator("#read")).to_have_attribute("data-board", board)
            expect(message).to_contain_text(f"Try {best}")
            assert page.url.endswith(f"?board={board}")

        shows("crane:bbggb")
        page.keyboard.type("blank\n22")
        for _ in range(2):
            page.get_by_label("Row 2, tile 5: K").click()
        shows("crane:bbggb,blank:bgggg")
        expect(page.locator("#likely")).to_contain_text("PLANK")
        inspect(page)

        page.keyboard.type("3")
        expect(page.locator("#result").get_by_role("alert")).to_contain_text("disagree")
        page.get_by_role("button", name="Undo a row").click()
        shows("crane:bbggb")

        page.get_by_label("The squares").fill(
            "Wordle 1,502 3/6*\n\n⬛⬛🟩🟩⬛\n⬛🟩🟩🟩🟩\n🟩🟩🟩🟩🟩"
        )
        page.get_by_label("Your guesses").fill("crane blank plank")
        page.keyboard.press("Enter")
        expect(page.locator(".reviewed")).to_have_count(3)
        page.reload()
        expect(page.locator(".reviewed")).to_have_count(3)
        expect(page.get_by_label("Hard mode")).to_be_checked()
        inspect(page)


def test_the_report(browser, expect, real_run, tmp_path):
    odd = {"large": lambda done: 2e9 + 1e3 * done, "small": lambda done: 1e-5 * (1 + done)}
    short = copy_of(real_run, tmp_path / "short", reports(3, **odd))
    (short / "best.safetensors").unlink()
    address = nw.report([full_of_markup(real_run, tmp_path), short], tmp_path / "r.html").as_uri()
    with opened(browser, address, address) as page:
        branch = page.locator("decision-tree details details").first
        branch.locator("> summary").press("Enter")
        expect(branch.locator("> :not(summary)").first).to_be_visible()
        result = nw.evaluate(real_run)
        for answer in (result.lost[0], min(set(result.strategy) - set(result.lost))):
            page.get_by_label("Look up an answer").fill(answer.upper())
            found = "".join(page.locator(".found").inner_text().split()).lower()
            ending = "lost." if answer in result.lost else f"wonin{len(result.strategy[answer])}."
            assert found == "".join(result.strategy[answer]) + ending

        page.get_by_role("button", name="Dark").click()
        expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 23)")
        page.evaluate("delete document.documentElement.dataset.theme")
        inspect(page)
        assert page.locator("main img, main script").count() == 0
        assert MARKUP in page.title()
        for place in ("nav", ".summaries", ".legend", "#workings", ".elites", "#metadata-0"):
            assert MARKUP in page.locator(place).first.inner_text()

        ticks = page.evaluate(TICKS)
        assert all(2 <= len(set(axis)) == len(axis) for axes in ticks.values() for axis in axes)
        assert ticks["Chart: How does large change?"][1][-1] == "2.000001B"
        assert ticks["Chart: How does small change?"][1][-1] == "2e-5"


@pytest.mark.parametrize(
    ("body", "complaint"),
    [("<img src=absent.png alt=''>", "absent"), ("<p style='color:#eee'>Pale", "color-contrast")],
)
def test_these_checks_notice_a_bad_page(browser, tmp_path, body, complaint):
    (path := tmp_path / "bad.html").write_text(f"<html lang=en><title>Bad</title>{body}")
    address = path.as_uri()
    with pytest.raises(AssertionError, match=complaint), opened(browser, address, address) as page:
        inspect(page)
