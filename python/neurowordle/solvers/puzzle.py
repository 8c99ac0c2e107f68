"""The game as the solvers take it."""

from neurowordle import _native
from neurowordle.game.board import GamesByAnswer
from neurowordle.game.spec import GameSpec, Mask
from neurowordle.game.words import WordSource
from neurowordle.system.arguments import checked
from neurowordle.system.device import Device, DeviceChoice, select_device
from neurowordle.system.errors import InputError


@checked
class Puzzle:
    """A game, and the number of threads to solve it with. Threads may share one puzzle."""

    def __init__(
        self,
        answers: WordSource = "original",
        guesses: WordSource = "original",
        *,
        hard: bool = False,
        threads: int | None = None,
        mask: Mask = "repeat",
        turns: int | None = None,
        boards: int = 1,
    ) -> None:
        self.game = GameSpec.load(
            answers, guesses, mask=mask, hard=hard, turns=turns, boards=boards
        )
        self.threads = select_device("cpu", threads).threads

    @property
    def answers(self) -> tuple[str, ...]:
        return self.game.answers

    @property
    def guesses(self) -> tuple[str, ...]:
        """Every legal guess, the answers included."""
        return self.game.guesses

    @property
    def hard(self) -> bool:
        return self.game.hard

    @property
    def lexicon(self) -> _native.Lexicon:
        return self.game.lexicon


def puzzle_of(game: GameSpec, device: Device | DeviceChoice = "cpu") -> Puzzle:
    """The puzzle of a game that is already loaded. Solvers use the CPU, whatever the device."""
    threads = device.threads if isinstance(device, Device) and device.kind == "cpu" else None
    puzzle = Puzzle.__new__(Puzzle)
    puzzle.game, puzzle.threads = game, select_device("cpu", threads).threads
    return puzzle


@checked
def total_guesses(games: GamesByAnswer) -> int:
    """A lost game counts as one guess more than it had: seven, in the usual game."""
    return sum(len(guesses) + (guesses[-1] != answer) for answer, guesses in games.items())


def weighted_total(games: GamesByAnswer, game: GameSpec) -> float:
    """As `total_guesses`, with each game counted by its answer's `weight_of`."""
    weight_of = game.weight_of
    return sum(
        weight_of[answer] * (len(guesses) + (guesses[-1] != answer))
        for answer, guesses in games.items()
    )


def require_one_board(game: GameSpec, work: str) -> None:
    if game.boards > 1:
        raise InputError(f"{work} is for one board; the heuristics play {game.boards}")


def require_time_limit(seconds: float | None) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"the time limit must be above 0 seconds, not {seconds}")
