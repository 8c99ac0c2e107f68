"""The HTML with which games, results and advice draw themselves in Jupyter.

It has no script and no style sheet, only `style` attributes, since viewers of notebooks remove the
first two. Text takes its colour from the notebook's theme. The templates escape every value.
"""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from neurowordle.game.spelling import capitals
from neurowordle.system.formatting import counted, percent

if TYPE_CHECKING:
    from jinja2 import Environment

# Each kind of tile has a background and a letter colour. They are those of the terminal.
USUAL_COLOURS = {"g": ("#538d4e", "#fff"), "y": ("#c9b458", "#000"), "b": ("#3a3a3c", "#fff")}
HIGH_CONTRAST = USUAL_COLOURS | {"g": ("#f5793a", "#000"), "y": ("#85c0f9", "#000")}
YES = ("1", "true", "t", "yes", "y", "on")  # as the command line reads a switch
# Jupyter would typeset text between dollar signs. These are for MathJax 2 and for its successors.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def draw(macro: str, *values: object) -> str:
    """Calls a macro of templates/results.html."""
    wants_contrast = os.environ.get("NEUROWORDLE_HIGH_CONTRAST", "").lower() in YES
    template = _environment().get_template("results.html")
    macros = template.make_module({"colours": HIGH_CONTRAST if wants_contrast else USUAL_COLOURS})
    html = f'<div class="{NO_MATHS}">{getattr(macros, macro)(*values)}</div>'
    return html.encode(errors="backslashreplace").decode()  # a file's name need not be UTF-8


@cache
def _environment() -> "Environment":
    # Jinja2 takes longer to import than most commands take to run.
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"thousands": "{:,.0f}".format, "percent": percent, "upper": capitals}
    templates.globals["counted"] = counted
    return templates
