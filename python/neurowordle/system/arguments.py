"""Refusing an argument of the wrong type with an InputError that names it.

The check is as lenient as the code behind it: a NumPy number is a number, and any iterable will do
for a sequence. Values, such as a range or a choice, are left to the function itself.
"""

import inspect
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import wraps
from itertools import islice
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

import numpy as np

from neurowordle.system.errors import InputError

Checked = TypeVar("Checked", bound=Callable[..., Any])

ITEMS_CHECKED = 8  # of a list: a whole board, and enough of a word list to tell its kind
_NAMES: dict[object, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    NoneType: "None",
    os.PathLike: "a path",
    Callable: "a function",
}


def checked(target: Checked) -> Checked:
    """Checks arguments against annotations. On a class: for `__init__` and each public method."""
    if not inspect.isclass(target):
        return cast(Checked, _checked_function(target))
    for name, member in list(vars(target).items()):
        if name == "__init__" or not name.startswith("_"):
            if inspect.isfunction(member):
                setattr(target, name, _checked_function(member))
            elif isinstance(member, classmethod | staticmethod):
                setattr(target, name, type(member)(_checked_function(member.__func__)))
    return target


def checked_after_failure(function: Checked) -> Checked:
    """For a function that runs in every generation, and changes nothing if a type is wrong."""
    with_checks = _checked_function(function)

    @wraps(function)
    def call(*placed: Any, **named: Any) -> Any:
        with suppress(TypeError, AttributeError):
            return function(*placed, **named)
        return with_checks(*placed, **named)

    return cast(Checked, call)


def checked_native(function: Checked, module: str) -> Checked:
    """The same for a native function, which checks types itself but raises TypeError.

    `module` is where the result is kept under the function's name, so that it can be pickled.
    """

    @wraps(function)
    def call(*placed: Any, **named: Any) -> Any:
        try:
            return function(*placed, **named)
        except TypeError:
            usage = (function.__doc__ or "").partition("\n")[0]
            given = ", ".join(map(reprlib.repr, (*placed, *named.values())))
            raise InputError(f"the arguments {given} do not fit {usage}") from None

    call.__module__, call.__qualname__ = module, function.__name__
    return cast(Checked, call)


def _checked_function(function: Callable[..., Any]) -> Callable[..., Any]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    @wraps(function)
    def call(*placed: Any, **named: Any) -> Any:
        for name, value in (*zip(names, placed, strict=False), *named.items()):
            if not _fits(value, kind := function.__annotations__.get(name, Any)):
                raise InputError(f"{name} must be {_described(kind)}, not {reprlib.repr(value)}")
        return function(*placed, **named)

    return call


def _fits(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return any(_fits(value, part) for part in parts)
    if origin is Literal:
        return any(isinstance(value, type(choice)) for choice in parts)
    if origin is bool:
        return isinstance(value, Integral | np.bool_) and value in (0, 1)
    if origin in (int, float):
        is_flag = isinstance(value, bool)
        return isinstance(value, Integral if origin is int else Real) and not is_flag
    if origin is Any or not isinstance(origin, type) or getattr(origin, "_is_protocol", False):
        return True
    if not _is_list(origin):
        return isinstance(value, Mapping if origin is dict else origin)
    if isinstance(value, str):
        return parts[:1] == (str,) and origin is not tuple
    if origin is np.ndarray:
        return isinstance(value, Iterable) or hasattr(value, "__array__")
    if not isinstance(value, Collection):
        return isinstance(value, Iterable)  # looking into it would use it up
    if hasattr(origin, "_fields"):  # a named tuple, for which a plain one will do
        parts = tuple(origin.__annotations__.values())
    if issubclass(origin, tuple) and parts and ... not in parts:
        return len(value) == len(parts) and all(map(_fits, value, parts))
    return not parts or all(_fits(item, parts[0]) for item in islice(value, ITEMS_CHECKED))


def _is_list(kind: type) -> bool:
    is_abstract = kind.__module__ == "collections.abc" and issubclass(kind, Iterable)
    return issubclass(kind, tuple | list | np.ndarray) or (is_abstract and kind is not Mapping)


def _described(kind: Any) -> str:
    origin, parts = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(dict.fromkeys(map(_described, parts)))
    if origin is Literal:
        return f"one of {', '.join(map(str, parts))}"
    if origin in _NAMES:
        return _NAMES[origin]
    if origin is np.ndarray:
        return "an array"
    if origin is tuple and ... not in parts:
        return f"({', '.join(map(_described, parts))})"
    if parts and _is_list(origin):
        return f"a list (each item {_described(parts[0])})"
    return f"a {getattr(origin, '__name__', origin)}"
