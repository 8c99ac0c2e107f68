"""Writes docs/settings.md from the settings' declarations.

python scripts/settings_page.py
"""

from collections.abc import Mapping
from pathlib import Path

import neurowordle as nw
from neurowordle.runs.declaration import Declaration, declarations

PAGE = Path(__file__).parents[1] / "docs" / "settings.md"

INTRODUCTION = """\
# Settings

<!-- scripts/settings_page.py writes this page from the declarations. -->

Every setting of a run is a keyword of `Settings`, `Imitation` or `Reinforcement`, a key in a
`--config` file, and a flag: `held_out` is `--held-out`, and `start_from` is `--from`. A flag spells
a list with commas, and wins over the file. The file may also hold `hard`, `device` and `threads`,
and its paths start at its own folder.

```toml
seconds = 300
openers = ["trace", "slate", "crane", "salet"]
race_until = 0.1
selection = "tournament"
```

A setting that is unknown, out of range or for another algorithm is refused by name before any work.
One that would have no effect gets a warning. Defaults follow the algorithm, the kind of device and
the number of answers, and never the threads, the clock or free memory.
"""


def table(title: str, settings: Mapping[str, Declaration]) -> str:
    lines = [f"\n## {title}\n", "| Setting | Values | Default | Meaning |", "|---|---|---|---|"]
    for name, declared in settings.items():
        need = declared.refused_without or declared.idle_without
        meaning = [f"Only for {declared.scope}." * bool(declared.scope), declared.help]
        meaning += [f"It needs {need.what}."] if need else []
        cells = [f"`{name}`", f"`{declared.values}`", declared.shown_default, " ".join(meaning)]
        lines.append(
            f"| {' | '.join(cell.strip().replace('|', chr(92) + '|') for cell in cells)} |"
        )
    return "\n".join(lines) + "\n"


def page() -> str:
    kinds = {
        "evolve": nw.Settings,
        "train imitate": nw.Imitation,
        "train reinforce": nw.Reinforcement,
    }
    each = {command: declarations(kind) for command, kind in kinds.items()}
    common = {
        name: declared
        for name, declared in each["evolve"].items()
        if all(others.get(name) is declared for others in each.values())
    }
    tables = [table("Every run", common)]
    for command, own in each.items():
        fixed = ["algorithm"] * (command != "evolve")
        tables.append(table(f"`{command}`", {n: own[n] for n in own if n not in (*common, *fixed)}))
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page())
