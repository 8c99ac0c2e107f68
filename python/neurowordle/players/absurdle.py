"""Games of Absurdle."""

from collections.abc import Iterable
from typing import Any

from neurowordle.game.board import is_won
from neurowordle.game.conditions import Conditions
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.notebook import draw
from neurowordle.players.base import NoMoveError, checked_guess
from neurowordle.players.loading import PlayerSource, load_player
from neurowordle.solvers import adversary_reply
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError

# The game has no limit on turns, but a function that ignores the clues would never finish.
MOST_PLAYER_TURNS = 100


@checked
class Absurdle:
    """Wordle against an adversary, who picks no answer and keeps as many as possible."""

    def __init__(
        self, answers: WordSource = "original", guesses: WordSource = "original", hard: bool = False
    ) -> None:
        self._game = GameSpec.load(answers, guesses, hard=hard).unweighted
        self.board: tuple[tuple[str, str], ...] = ()
        self.candidates = self._game.answers
        self.remaining: tuple[int, ...] = ()
        """How many candidates each guess left."""
        self.conditions: Conditions | None = None
        """The conditions of the player that finished the game, if one did."""
        self.stopped: str | None = None
        """Why the player gave up."""
        self.proven: bool | None = None
        """From `optimal`: whether no win is shorter, from where it took over."""

    @property
    def guesses(self) -> tuple[str, ...]:
        return tuple(guess for guess, _ in self.board)

    @property
    def tiles(self) -> tuple[str, ...]:
        return tuple(tiles for _, tiles in self.board)

    @property
    def won(self) -> bool:
        return is_won(self.board)

    def play(self, guess: str) -> str:
        """Makes a guess and returns its tiles. An illegal guess changes nothing."""
        if self.won:
            raise InputError(f"the game was won before {guess!r}")
        return self._add(checked_guess(guess, self.board, self._game))

    def finish(
        self, player: PlayerSource, mask: Mask | None = None, device: Device | DeviceChoice = "cpu"
    ) -> None:
        """Lets a player go on from here, until it wins or has no guess."""
        loaded = load_player(player, self._game, mask, device)
        self.conditions = loaded.conditions
        try:
            while not self.won:
                if len(self.board) >= MOST_PLAYER_TURNS:
                    raise NoMoveError(f"the player has not won in {MOST_PLAYER_TURNS} guesses")
                self._add(loaded.choose_in_absurdle(self.board, self.candidates))
        except NoMoveError as reason:
            self.stopped = str(reason)
        self.proven = loaded.proved_shortest

    def as_json(self) -> dict[str, Any]:
        game = {"guesses": self.guesses, "tiles": self.tiles, "remaining": self.remaining}
        conditions = self.conditions.as_json() if self.conditions else {}
        proof = {} if self.proven is None else {"proven": self.proven}
        return game | {"won": self.won, "stopped": self.stopped} | proof | conditions

    def _repr_html_(self) -> str:
        return draw("absurdle", self)

    def _add(self, guess: str) -> str:
        tiles, self.candidates = adversary_reply(guess, self.candidates)
        self.board += ((guess, tiles),)
        self.remaining += (len(self.candidates),)
        return tiles


@checked
def absurdle(
    moves: Iterable[str] | str = (),
    player: PlayerSource | None = None,
    *,
    answers: WordSource = "original",
    guesses: WordSource = "original",
    hard: bool = False,
    mask: Mask | None = None,
    device: Device | DeviceChoice = "cpu",
) -> Absurdle:
    """Plays the given guesses, then lets the player finish. The game returned can be played on."""
    game = Absurdle(answers, guesses, hard)
    for guess in [moves] if isinstance(moves, str) else moves:
        game.play(guess)
    if player is not None:
        game.finish(player, mask, device)
    return game
