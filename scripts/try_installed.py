"""Uses an installed neurowordle from an empty folder: evolves a network, and serves the run."""

import json
import subprocess
import sys
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

COMMAND = [sys.executable, "-I", "-m", "neurowordle"]  # -I: whatever PYTHONPATH says
ANSWERS = 20
# A page, and a text that it must hold. Together they need the templates, files and models.
PAGES = {
    "": "neurowordle",
    "parts/runs": "trial",
    "play": "evolved",
    "static/app.css": "{",
}


def evolve(folder: str, algorithm: str, generations: int) -> None:
    run, budget = f"runs/trial-{algorithm}", f"--sample {ANSWERS} --generations {generations}"
    flags = ["--out", run, "--algorithm", algorithm, *budget.split()]
    subprocess.run([*COMMAND, "evolve", *flags], cwd=folder, check=True)
    printed = subprocess.check_output([*COMMAND, "evaluate", run, "--json"], cwd=folder)
    if (wins := json.loads(printed)["wins"]) < ANSWERS / 2:
        sys.exit(f"the network wins only {wins} of {ANSWERS} games")


def serve(folder: str) -> None:
    command = [*COMMAND, "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = json.loads(server.stdout.readline())["url"]
            for page, text in PAGES.items():
                with build_opener(ProxyHandler({})).open(address + page, timeout=60) as reply:
                    if text not in reply.read().decode():
                        sys.exit(f"the page /{page} lacks {text!r}")
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as empty:
        evolve(empty, "move-es", 150)
        evolve(empty, "ga", 300)
        serve(empty)
    print(f"evolve and serve work on Python {sys.version.split()[0]}")
