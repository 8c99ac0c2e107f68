"""Data written as JSON, or as a literal in JavaScript or Python. It is parsed, and never run."""

import json
import re
from pathlib import Path
from typing import Any

from neurowordle.game.spelling import is_word
from neurowordle.game.text_files import quoted
from neurowordle.system.errors import InputError

# A string that never closes is matched too, or each quote in it would start another long search.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_TOKEN = re.compile(
    rf"""(?P<comment>/\*(?s:.*?)(?:\*/|\Z)|(?://|\#).*|(?m:^)"{{3}}(?s:.*?)"{{3}})
      | {_STRING}
      | (?P<other_quotes>'(?:[^'\\\n]|\\.)*+'?|`[^`\n]*+`?)
      | (?P<key>\b\w++(?=[ ]*+:))
      | (?P<constant>\b(?:True|False|None)\b)""",
    re.VERBOSE,
)
_CONSTANTS = {"True": "true", "False": "false", "None": "null"}
_SET = re.compile(rf"\{{((?:\s*+{_STRING}\s*+,?)++\s*+)\}}")
_PUNCTUATION = re.compile(rf"{_STRING}|(,(?=\s*+[\]}})])|[()])")
_ASSIGNMENT = r"=\s*+[\w .]{0,30}"  # perhaps of a call, such as `new Set`
_CODE = re.compile(rf"\A\s*+[\[{{]|\bexport\s++default\b|[\w\]>] *+{_ASSIGNMENT}[\[{{(]")
# What may stand before a literal: nothing, `export default`, or a name with its type.
_START = re.compile(
    rf"""(?:^[ ]*+
          | \bexport\s++default\s*+
          | \b(?P<name>\w++)"?(?::[^=\n]{{0,60}})?[ ]*+{_ASSIGNMENT}
        )(?=[\[{{])""",
    re.VERBOSE | re.MULTILINE,
)


def parse_literal(path: Path, text: str) -> Any:
    """The file's data, or None if it is plain text.

    Several variables come as an object of them. Several bare values, as in JSON Lines, as an array.
    """
    if not any(bracket in text for bracket in "[{("):
        return None
    code = _TOKEN.sub(_as_json, text)
    if not _CODE.search(code):
        return None
    code = _PUNCTUATION.sub(_json_punctuation, _SET.sub(r"[\1]", code))
    try:
        values, rest = _values_in(code)
    except json.JSONDecodeError as error:
        if code.count("[") + code.count("{") > code.count("]") + code.count("}"):
            line = text.rstrip().count("\n") + 1
            raise InputError(
                f"{path}, line {line}: the array has no end; was the file cut off?"
            ) from None
        if code.lstrip().startswith("[") and "{" not in code:
            return None  # such as [crane moist], which reads as text
        raise InputError(
            f"{path}, line {error.lineno}: it is neither JSON nor a plain literal ({error.msg})"
        ) from None
    except RecursionError:
        raise InputError(f"{path} holds arrays that are nested too deeply") from None
    except ValueError:  # Python's limit on the digits of an integer
        raise InputError(f"{path} holds a number that is too long") from None
    names = [name for name, _ in values]
    if not values or (not any(names) and "export" not in rest and re.search(r"\w", rest)):
        return None  # brackets within text, as in a title
    if stray := next((text for text in re.findall(_STRING, rest) if is_word(text[1:-1])), None):
        raise InputError(f"{path}: {quoted(stray[1:-1])} is outside the array, and no code is run")
    if len(values) == 1:
        return values[0][1]
    is_named = all(names) and len(set(names)) == len(names)
    return dict(values) if is_named else [value for _, value in values]


def _values_in(code: str) -> tuple[list[tuple[str | None, Any]], str]:
    """Each array or object with its variable's name, and the code around them."""
    values, rest, at = [], "", 0
    while start := _START.search(code, at):
        rest += code[at : start.start()] + ("export" if "export" in start[0] else "")
        value, at = json.JSONDecoder().raw_decode(code, start.end())
        values.append((start["name"], value))
    return values, rest + code[at:]


def _as_json(token: re.Match[str]) -> str:
    text = token[0]
    if token.lastgroup == "comment":
        return "\n" * text.count("\n")  # so that an error names the right line
    if token.lastgroup == "constant":
        return _CONSTANTS[text]
    if token.lastgroup == "key":
        return f'"{text}"'
    is_closed = token.lastgroup == "other_quotes" and text[1:].endswith(text[0])
    return json.dumps(text[1:-1]) if is_closed else text


def _json_punctuation(found: re.Match[str]) -> str:
    """A tuple or a call's arguments become an array, and a trailing comma goes."""
    return {"(": "[", ")": "]", ",": ""}[found[1]] if found[1] else found[0]
