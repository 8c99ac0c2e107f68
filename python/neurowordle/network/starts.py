"""Start boards as people write them, turned into the integers that the evaluator takes.

Words and tiles are checked here. The evaluator checks what integers can get wrong too.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neurowordle._native import NO_ACTION, feedback, parse_word
from neurowordle.game.board import opener_words
from neurowordle.game.notation import read_tiles
from neurowordle.game.words import WordSource, load_guesses
from neurowordle.system.errors import InputError

Start = str | Sequence[str | tuple[str, str] | int] | None
"""One game's rows: `"crane,sloth"`, `"crane:gyybb"`, or a list of words, rows or actions."""

Starts = NDArray[np.integer[Any]] | Sequence[Start]


class StartReader:
    def __init__(self, answers: Sequence[str], actions: Sequence[str], guesses: WordSource) -> None:
        self._answers, self._actions, self._guesses = answers, actions, guesses

    def read(self, starts: Starts, games: NDArray[np.int64]) -> tuple[NDArray[Any], list[str]]:
        """Indices into the actions followed by some other words, and those words."""
        if isinstance(starts, np.ndarray) and (starts.dtype.kind not in "UO" or not starts.ndim):
            return starts, []
        count = games.shape[-1]
        if isinstance(starts, str) or not hasattr(starts, "__len__") or len(starts) != count:
            raise InputError(
                f"starts must be one board for each of the {count:,} games; "
                "to force the same guesses on all of them, use opener"
            )
        boards = []
        for game, start in enumerate(starts):
            try:
                boards.append(self._words(start, games[..., game]))
            except InputError as error:
                raise InputError(f"the start board of game {game} {error}") from None

        others = sorted({word for board in boards for word in board} - self._action_of.keys())
        index_of = self._action_of | {word: len(self._actions) + i for i, word in enumerate(others)}
        rows = np.full((count, max(map(len, boards), default=0)), NO_ACTION)
        for row, board in zip(rows, boards, strict=True):
            row[: len(board)] = [index_of[word] for word in board]
        return rows, others

    def _words(self, start: Any, answers: NDArray[np.int64]) -> list[str]:
        if isinstance(start, str):
            start = opener_words(start) if start.strip() else None
        if start is None:
            return []
        if not hasattr(start, "__len__"):
            raise InputError(f"is illegal: {start!r} is not a list of rows")
        rows = list(start)
        while rows and isinstance(rows[-1], int | np.integer) and rows[-1] == NO_ACTION:
            rows.pop()
        words = []
        for row in rows:
            try:
                word, tiles = self._guess_and_tiles(row)
            except InputError as error:
                raise InputError(f"is illegal: {error}") from None
            if tiles:
                self._require_tiles(word, tiles, answers)
            words.append(word)
        return words

    def _guess_and_tiles(self, row: object) -> tuple[str, str | None]:
        match row:
            case int() | np.integer() if 0 <= row < len(self._actions):
                return parse_word(self._actions[int(row)]), None
            case str():
                guess, has_tiles, tiles = row.partition(":")
                return self._legal(guess), read_tiles(tiles) if has_tiles else None
            case (str(guess), str(tiles)):
                return self._legal(guess), read_tiles(tiles)
        raise InputError(f"{row!r} is not a word, a (guess, tiles) row or an action")

    def _legal(self, guess: str) -> str:
        word = parse_word(guess)
        if word not in self._action_of and word not in self._other_legal_words:
            raise InputError(f"{word!r} is not a legal guess; Population(guesses=) sets the list")
        return word

    def _require_tiles(self, word: str, tiles: str, answers: NDArray[np.int64]) -> None:
        for index in np.unique(answers):
            if not 0 <= index < len(self._answers):
                continue  # the evaluator refuses it
            answer = self._answers[index]
            if (shown := feedback(word, answer)) != tiles:
                raise InputError(
                    f"is at odds with its answer: {word!r} against {answer!r} shows {shown}, "
                    f"not {tiles}"
                )

    @cached_property
    def _action_of(self) -> dict[str, int]:
        return {word.lower(): action for action, word in enumerate(self._actions)}

    @cached_property
    def _other_legal_words(self) -> frozenset[str]:
        return frozenset((*load_guesses(self._guesses), *map(str.lower, self._answers)))
