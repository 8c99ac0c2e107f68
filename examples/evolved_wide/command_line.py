"""The arguments that both stages take."""

import argparse
from pathlib import Path
from typing import NamedTuple

import neurowordle as nw


class Job(NamedTuple):
    source: str
    model: nw.Model
    answers: tuple[str, ...]
    out: Path


def read_job(description: str) -> Job:
    """Exits with a message, before any work, if the model or the paths won't do."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("model", help="a file or a bundled name")
    parser.add_argument("out", type=Path, help="a new file, written again as the work goes on")
    parser.add_argument("--answers", default="original", help="original, nyt or a file")
    arguments = parser.parse_args()
    try:
        model, answers = nw.Model.load(arguments.model), nw.load_answers(arguments.answers)
        if model.mask != "repeat" or "opener" in model.metadata:
            parser.error("the model must play under the repeat mask, from its own opener")
        if missing := sorted(set(answers) - set(model.actions)):
            parser.error(f"the model can't play {missing[0].upper()}; give its own --answers")
        if arguments.out.exists():
            parser.error(f"{arguments.out} exists already")
        # The settings and the generation of the ancestor's run would be untrue of its descendants.
        kept = {key: text for key, text in model.metadata.items() if key in ("method", "answers")}
        model = nw.Model(model.genome, model.actions, metadata=kept)
        model.save(arguments.out)
    except (nw.InputError, OSError) as error:
        parser.error(str(error))
    return Job(arguments.model, model, answers, arguments.out)
