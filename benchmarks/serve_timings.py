"""Times the browser app as a user meets it: `serve` in its own process, and pages in Chromium.

It needs Linux, `chromium` on the PATH, and the extras `web` and `browser`. Wall times need a quiet
machine; the processor times beside them do not.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import Browser, Page, sync_playwright

import neurowordle as nw

LONG_RUN, MANY_RUNS, NEW_LINES = 100_000, 200, 12
PROGRAM = [sys.executable, "-m", "neurowordle"]


class App:
    def __init__(self, browser: Browser, address: str, process: int) -> None:
        self.browser, self.address, self.process = browser, address, process
        self.session = browser.new_browser_cdp_session()

    def processor_seconds(self) -> tuple[float, float]:
        """Of the server and of the browser, so far."""
        fields = Path(f"/proc/{self.process}/stat").read_text().rpartition(")")[2].split()
        processes = self.session.send("SystemInfo.getProcessInfo")["processInfo"]
        server = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return server, sum(process["cpuTime"] for process in processes)

    def timed_visit(self, label: str, path: str, ready: str) -> Page:
        page = self.browser.new_page()
        before, started = self.processor_seconds(), time.perf_counter()
        page.goto(self.address + path)
        page.wait_for_selector(ready)
        wall, after = time.perf_counter() - started, self.processor_seconds()
        server, browser = after[0] - before[0], after[1] - before[1]
        print(f"{label}: {wall:.2f} s (processor: server {server:.2f}, browser {browser:.2f})")
        return page


@contextmanager
def started_app(browser: Browser, folder: Path) -> Iterator[App]:
    folder.mkdir(exist_ok=True)
    command = [*PROGRAM, "serve", str(folder), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield App(browser, json.loads(server.stdout.readline())["url"], server.pid)
        finally:
            server.terminate()


def lengthened(model_run: Path, folder: Path, count: int) -> None:
    """A copy with the whole game's answers and network, and its last line of metrics repeated."""
    shutil.copytree(model_run, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    nw.Model.load("evolved").save(folder / "best.safetensors")
    (folder / "answers.txt").write_text("\n".join(nw.load_answers()))
    last = json.loads((folder / "metrics.jsonl").read_text().splitlines()[-1])
    with (folder / "metrics.jsonl").open("w") as file:
        for at in range(1, count + 1):
            work = {"generation": at, "games": 4096 * at, "seconds": at / 7}
            print(json.dumps(last | work | {"wins": 2315 * at // count}), file=file)


def time_pages(browser: Browser, home: Path) -> None:
    settings = nw.Settings(sample=50, held_out=0.2, generations=2)
    nw.evolve(home / "model", settings, device="cpu")
    lengthened(home / "model", home / "runs/long", LONG_RUN)
    lengthened(home / "model", home / "runs/0", 1000)
    for at in range(1, MANY_RUNS - 1):
        shutil.copytree(home / "runs/0", home / f"runs/{at}", copy_function=os.link)

    with started_app(browser, home / "runs") as app:
        app.timed_visit(
            f"A list of {MANY_RUNS} runs", "", f"tbody tr >> nth={MANY_RUNS - 1}"
        ).close()
        page = app.timed_visit(f"{LONG_RUN:,} lines", "run?name=runs/long", "line-chart canvas")
        page.locator("#player-0").scroll_into_view_if_needed()
        page.wait_for_selector("text=Hollow: the optimum")
        page.evaluate("scrollTo(0, 0)")
        delays = []
        for at in range(LONG_RUN + 1, LONG_RUN + NEW_LINES + 1):
            time.sleep(at * 0.37 % 1.2)  # so that lines come at all moments between two polls
            with (home / "runs/long/metrics.jsonl").open("a") as file:
                print(json.dumps({"generation": at}), file=file)
            started = time.perf_counter()
            shown = "text => document.querySelector('.summaries').innerText.includes(text)"
            page.wait_for_function(shown, arg=f"{at:,} generations", polling=20)
            delays.append(time.perf_counter() - started)
        page.close()
        median, most = statistics.median(delays), max(delays)
        print(f"A new line shows after: median {median:.2f} s, most {most:.2f} s")
        time_beside_a_search(app)


def time_beside_a_search(app: App) -> None:
    def seconds_for(path: str) -> float:
        started = time.perf_counter()
        with urlopen(app.address + path) as response:
            response.read()
        return time.perf_counter() - started

    slow: list[float] = []
    quick = []
    search = threading.Thread(
        target=lambda: slow.append(seconds_for("parts/play?player=optimal&word=snafu"))
    )
    search.start()
    while search.is_alive():
        quick.append(seconds_for("parts/training?name=runs/0"))
        time.sleep(0.1)
    print(f"During a search of {slow[0]:.2f} s, a run's page took at most {max(quick):.2f} s")


def time_watching(browser: Browser, home: Path, flags: list[str], pairs: int) -> None:
    """The same run, alone and with its page open, in turns."""
    ratios, genomes = [], set()
    with started_app(browser, home / "watched") as app:
        for pair in range(pairs):
            seconds = {}
            for is_watched in (False, True) if pair % 2 else (True, False):
                folder = home / ("watched" if is_watched else "alone") / str(pair)
                page = browser.new_page()
                if is_watched:
                    page.goto(f"{app.address}run?name=watched/{pair}")
                    page.wait_for_selector("text=no run named")
                    page.set_viewport_size({"width": 1280, "height": 900})  # the charts are in view
                    page.wait_for_timeout(2000)  # opening a tab is no part of watching
                before, used = app.processor_seconds(), _children_seconds()
                command = [*PROGRAM, "evolve", "--out", str(folder), "--device", "cpu", *flags]
                subprocess.run(command, check=True, capture_output=True)
                after, own = app.processor_seconds(), _children_seconds() - used
                page.close()
                last = (folder / "metrics.jsonl").read_text().splitlines()[-1]
                seconds[is_watched] = json.loads(last)["seconds"]
                genomes.add(nw.Model.load(folder / "best.safetensors").genome.tobytes())
                if is_watched:
                    machine = seconds[True] * len(os.sched_getaffinity(0))
                    server, drawing = after[0] - before[0], after[1] - before[1]
                    print(
                        f"In {seconds[True]:.0f} s, of the machine's processor time: the run "
                        f"{own / machine:.1%}, the server {server / machine:.1%}, the browser "
                        f"{drawing / machine:.1%}"
                    )
            ratios.append(seconds[True] / seconds[False])
    print(f"Watched time / time alone: {', '.join(f'{ratio:.3f}' for ratio in ratios)}")
    print(f"The tensors are {'the same' if len(genomes) == 1 else 'DIFFERENT'}")


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["pages", "watching"])
    parser.add_argument("--pairs", type=int, default=3, help="of a watched run and a lone one")
    parser.add_argument("--run", default="--sample 200 --held-out 0.2 --generations 1000")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[rules])
        if options.only != "watching":
            time_pages(browser, Path(home))
        if options.only != "pages":
            time_watching(browser, Path(home), options.run.split(), options.pairs)


if __name__ == "__main__":
    main()
