"""Takes the README's picture: three parts of the browser app, on one run, side by side.

python scripts/manual/picture.py RUN ANSWER

It needs `chromium` on the PATH, and the extras `browser` and `web`.
"""

import base64
import json
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, ViewportSize, sync_playwright

PICTURE = Path(__file__).parents[2] / "docs" / "app.png"
NARROW = ViewportSize(width=660, height=900)  # so that a chart has a row to itself
ROW = "display:inline-flex;align-items:center;gap:56px;padding:36px;background:#f6f5f1;zoom:0.5"


def parts(page: Page, address: str, answer: str) -> list[bytes]:
    """The learning curve, a game, and the scores behind that game's last guess."""
    page.goto(address)
    run = page.locator("a[href^='/run?']").first
    name = run.inner_text()
    run.click()
    curve = page.locator(".card", has_text="Is it learning to win?")
    curve.locator("canvas").wait_for()
    shots = [curve.screenshot()]
    page.goto(f"{address}play?{urlencode({'player': f'run:{name}', 'word': answer})}")
    return shots + [page.locator(part).last.screenshot() for part in (".board", ".moves .card")]


def main(run: str, answer: str) -> None:
    serve = [sys.executable, "-m", "neurowordle", "serve", run, "--json"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE) as app, sync_playwright() as playwright:
        try:
            assert app.stdout
            address = json.loads(app.stdout.readline())["url"]
            offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            chromium = shutil.which("chromium")
            browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
            page = browser.new_page(viewport=NARROW, device_scale_factor=2, reduced_motion="reduce")
            shots = [base64.b64encode(shot).decode() for shot in parts(page, address, answer)]
            images = "".join(f'<img src="data:image/png;base64,{shot}">' for shot in shots)
            page = browser.new_page(device_scale_factor=2)
            page.set_content(f'<div style="{ROW}">{images}</div>')
            page.locator("div").screenshot(path=PICTURE)
        finally:
            app.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
