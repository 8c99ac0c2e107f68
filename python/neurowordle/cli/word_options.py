"""The flags that say how to read word lists. They travel inside `answers` and `guesses`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Option

from neurowordle.game.words import WordSource, with_options
from neurowordle.system.errors import InputError

Command = Callable[..., None]

_FLAGS: dict[str, Any] = {
    "column": Annotated[
        str | None,
        Option(metavar="NAME|N|all", help="The column of a table that holds the words."),
    ],
    "length": Annotated[
        int | None, Option(metavar="N", help="Take the words of this length from a mixed list.")
    ],
    "weights": Annotated[
        str | None,
        Option(metavar="NAME|N", help="The column of --answers that says how likely each is."),
    ],
    "exclude": Annotated[
        str | None, Option(metavar="FILE", help="Leave these words out of the answers.")
    ],
}


def with_word_flags(
    command: Command,
    has_weights: bool = True,
    default_answers: Callable[[dict[str, Any]], WordSource] | None = None,
) -> Command:
    """The command with the flags that it lacks added, after its `answers`.

    `default_answers` tells, from the other arguments, what an `answers` of None stands for.
    """
    signature = inspect.signature(command)
    left_out = {*signature.parameters} if has_weights else {*signature.parameters, "weights"}
    names = [name for name in _FLAGS if name not in left_out]

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {name: value for name in names if (value := arguments.pop(name)) is not None}
        if arguments["answers"] is None and given.keys() - {"column"} and given != {"length": 5}:
            if default_answers is None:
                raise InputError(f"--{max(given)} needs --answers, such as --answers original")
            arguments["answers"] = default_answers(arguments)
        for kind in ("answers", "guesses"):
            if arguments.get(kind) is not None:
                arguments[kind] = with_options(arguments[kind], kind, **given)
        command(**arguments)

    by_name = inspect.Parameter.KEYWORD_ONLY
    parameters = [parameter.replace(kind=by_name) for parameter in signature.parameters.values()]
    at = list(signature.parameters).index("answers") + 1
    parameters[at:at] = (
        inspect.Parameter(name, by_name, default=None, annotation=_FLAGS[name]) for name in names
    )
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
