"""The prompt of `assist`."""

from collections.abc import Callable, Sequence

from neurowordle.assistant.advice import Advice
from neurowordle.assistant.prior import Prior
from neurowordle.assistant.slips import NoWordFits, Slip
from neurowordle.cli.advice_output import print_advice, print_likely
from neurowordle.cli.output import note, stderr, stdout
from neurowordle.cli.prompt import ask, forgiving
from neurowordle.game.notation import (
    BoardSource,
    TypedRow,
    example_tiles,
    read_board,
    read_tiles,
    split_rows,
)
from neurowordle.game.share import read_share_text
from neurowordle.game.spelling import capitals
from neurowordle.system.errors import InputError

HELP = (
    "Type your guess and its tiles, as: {example}. Tiles alone mean that you played the first "
    "suggestion. undo takes back a row, fix makes the change of a tile that was proposed, list "
    "shows every word left, and quit ends."
)
UNDO = ("undo", "u")


class Assistant:
    """Advises until the game is won. A full board stays open, since its last row may be a slip."""

    def __init__(
        self, advice: Advice, advise: Callable[[BoardSource, Prior], Advice], prior: Prior
    ) -> None:
        self.advice, self.advise = advice, advise
        self.prior = prior.with_mask(None, advice.conditions.hard and not advice.conditions.actions)
        self.guess = ""
        """One that waits for its tiles."""
        self.pasted: list[str] = []
        """The lines of share text whose rows wait for their guesses."""
        self.fixed = _corrected(advice.board, advice.slips)
        """The last board that was typed, with the proposed change of a tile."""

    def run(self, as_json: bool) -> None:
        example = "crane" if self.prior.game.has_usual_words else self.prior.game.answers[0]
        help_text = HELP.format(example=f"{example} {example_tiles(len(example))}")
        note(help_text)
        while not self.advice.won and (line := ask(self._prompt())):
            with forgiving():
                if line in ("help", "?"):
                    note(help_text)
                elif line == "list":
                    print_likely(self.advice, stderr if as_json else stdout)
                elif (board := self._board_after(line)) is not None:
                    self._advise_on(board)
                    print_advice(self.advice, as_json)

    def _prompt(self) -> str:
        if self.pasted:
            return "the squares, and then their guesses"
        return (
            f"tiles of {capitals(self.guess)}"
            if self.guess
            else f"row {len(self.advice.board) + 1}"
        )

    def _board_after(self, line: str) -> Sequence[tuple[str, str]] | None:
        """None if the line leaves the board as it is."""
        board, game = self.advice.board, self.prior.game
        if line in UNDO:
            return self._undo()
        if line == "fix":
            if not self.fixed:
                raise InputError("no change of a tile was proposed")
            return self.fixed
        if self.pasted or read_share_text(line).has_header:
            return self._paste(line)
        rows = split_rows(line, game).rows
        if len(rows) == 1 and self.guess and not (rows[0].guess and rows[0].tiles):
            return [*board, (self.guess, line)]
        if len(rows) == 1 and not rows[0].tiles:
            self.guess = game.next_guess(rows[0].guess, board)
            return None
        if len(rows) == 1 and not rows[0].guess and self.advice.suggestions:
            return [*board, (self.advice.suggestions[0].word, rows[0].tiles)]
        return [*board, *_pairs(rows)]

    def _undo(self) -> Sequence[tuple[str, str]] | None:
        if self.guess or self.pasted:
            self.guess, self.pasted = "", []
            return None
        if not self.advice.board:
            raise InputError("there is no row to undo")
        return self.advice.board[:-1]

    def _paste(self, line: str) -> Sequence[tuple[str, str]] | None:
        """Share text holds a whole game, so it replaces the board once each row has its guess."""
        typed = split_rows([*self.pasted, line], self.prior.game)
        for row in typed.rows:
            if row.guess:
                self.prior.game.legal_guess(row.guess, ())
        self.pasted.append(line)
        if not (typed.rows and all(row.guess for row in typed.rows)):
            return None
        self.pasted, prior = [], self.prior.with_mask(None, typed.hard)
        read_board(typed.rows, prior.game)  # a game that is refused must not leave hard mode on
        self.prior = prior
        return _pairs(typed.rows)

    def _advise_on(self, board: Sequence[tuple[str, str]]) -> None:
        try:
            self.advice, self.guess = self.advise(board, self.prior), ""
        except NoWordFits as error:
            rows = [(guess, read_tiles(tiles, self.prior.game.length)) for guess, tiles in board]
            self.fixed = _corrected(rows, error.slips)
            raise InputError(
                f"{error}{' (type fix to make that change)' * bool(self.fixed)}"
            ) from None
        self.fixed = _corrected(self.advice.board, self.advice.slips)


def _pairs(rows: Sequence[TypedRow]) -> list[tuple[str, str]]:
    return [(row.guess, row.tiles) for row in rows]


def _corrected(board: Sequence[tuple[str, str]], slips: Sequence[Slip]) -> list[tuple[str, str]]:
    """The board with the first slip put right. It is empty if there is none."""
    if not slips:
        return []
    row = slips[0].row
    return [*board[: row - 1], (slips[0].guess, slips[0].tiles), *board[row:]]
