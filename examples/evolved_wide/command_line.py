"""The arguments that both stages take."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple

import neurowordle as nw

METHOD = ", then row evolution"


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
    parser.add_argument("out", type=Path, help="a new file")
    parser.add_argument(
        "--answers", default="original", help="original, nyt or a file; other games may get worse"
    )
    arguments = parser.parse_args()
    try:
        model, answers = nw.Model.load(arguments.model), nw.load_answers(arguments.answers)
    except (nw.InputError, OSError) as error:
        parser.error(str(error))
    if model.mask != "repeat" or "opener" in model.metadata:
        parser.error("the model must play under the repeat mask, from its own opener")
    if missing := sorted(set(answers) - set(model.actions)):
        parser.error(f"the model can't play {missing[0].upper()}; give its own --answers")
    if set(nw.load_guesses()) <= set(model.actions):
        parser.error("the model has every guess, so there are no words to add")
    if arguments.out.exists():
        parser.error(f"{arguments.out} exists already")
    if not os.access(arguments.out.parent, os.W_OK):
        parser.error(f"can't write in the folder {arguments.out.parent}")
    return Job(arguments.model, as_descendant(model, answers), answers, arguments.out)


def as_descendant(model: nw.Model, answers: tuple[str, ...]) -> nw.Model:
    """Its ancestry grows, and the seed, settings and generation of the ancestor's run are gone."""
    trained_on = dict.fromkeys([*answers, *model.metadata.get("answers", "").split()])
    method = model.method.removesuffix(METHOD) + METHOD
    metadata = {"method": method, "answers": " ".join(trained_on)}
    return nw.Model(model.genome, model.actions, metadata=metadata)
