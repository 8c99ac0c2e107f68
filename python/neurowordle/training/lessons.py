"""Boards, each with the action that a teacher plays on it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Never

import numpy as np
from numpy.typing import NDArray

from neurowordle.game.board import Board, GamesByAnswer, describe_board, guess_by_board
from neurowordle.game.rules import candidates
from neurowordle.game.spec import GameSpec
from neurowordle.game.words import load_guesses
from neurowordle.players.base import NoMoveError
from neurowordle.players.loading import load_player, resolve
from neurowordle.players.solver import OptimalPlayer, Solver
from neurowordle.runs.task import Task
from neurowordle.system.device import Device
from neurowordle.system.errors import InputError, first_few
from neurowordle.system.formats import Tensors
from neurowordle.training.arena import Arena, Boards, Indices
from neurowordle.training.settings import Imitation

MOST_NEW_BOARDS = 500  # at one check, shallowest first: an early pupil's games are all astray
MOST_CANDIDATES = 200  # on a pupil's board; an exact search of more could take minutes


@dataclass(frozen=True)
class Lessons:
    boards: Boards
    actions: Indices

    def __len__(self) -> int:
        return len(self.actions)

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Lessons":
        return Lessons(self.boards[rows], self.actions[rows])

    def as_tensors(self) -> Tensors:
        return {**vars(self.boards), "actions": self.actions}

    @classmethod
    def of_tensors(cls, tensors: Tensors) -> "Lessons":
        return cls(Boards(tensors["guesses"], tensors["patterns"]), tensors["actions"])


class Teacher:
    def __init__(
        self, settings: Imitation[Never], task: Task, arena: Arena, device: Device
    ) -> None:
        self.settings, self.task, self.arena = settings, task, arena
        source = resolve(settings.teacher)
        # A solver chooses among the network's actions. Other players must happen to.
        guesses = (
            arena.words if isinstance(source, Solver) else load_guesses(settings._source("guesses"))
        )
        game = GameSpec.load(task.answers, guesses, hard=settings.mask != "repeat")
        self.player = load_player(source, game, None, device)

    def own_games(self) -> Lessons:
        moves = guess_by_board(self.player.play_all(self.settings.opener).games)
        words = self.arena.index_of.keys()
        if missing := sorted({*moves.values()} - words):
            raise InputError(
                f"the teacher plays words that are not among the actions: {first_few(missing)}; "
                "--actions sets the list"
            )
        for board, guess in moves.items():
            if board and not self._is_allowed(board, guess):
                raise InputError(
                    f"on {describe_board(board)} the teacher plays {guess!r}, "
                    f"which the {self.settings.mask} mask forbids"
                )
        moves = {board: guess for board, guess in moves.items() if self._is_action(guess)}
        if not moves:
            raise InputError("there is nothing to learn: the forced opener wins the only game")
        return self._lessons(moves)

    def extended(self, lessons: Lessons, games: GamesByAnswer) -> Lessons:
        """With the boards of the pupil's games, where the teacher has a move that it can make."""
        if isinstance(self.player, OptimalPlayer):
            # Its earlier trees would decide among equal moves, and a resumed run has none.
            self.player.moves.clear()
        boards = sorted(guess_by_board(games), key=len)
        known = set(lessons.boards.keys())
        keys = self.arena.numbered(boards).keys()
        unknown = [board for board, key in zip(boards, keys, strict=True) if key not in known]
        moves: dict[Board, str] = {}
        for board in unknown[:MOST_NEW_BOARDS]:
            remaining = candidates(board, self.task.answers)
            if board and len(remaining) <= MOST_CANDIDATES:
                with suppress(NoMoveError):
                    guess = self.player.choose(board, remaining)
                    if self._is_allowed(board, guess):
                        moves[board] = guess
        old, new = lessons.as_tensors(), self._lessons(moves).as_tensors()
        return Lessons.of_tensors({name: np.concatenate([old[name], new[name]]) for name in old})

    def _is_action(self, guess: str) -> bool:
        return self.arena.index_of.get(guess, len(self.task.actions)) < len(self.task.actions)

    def _is_allowed(self, board: Board, guess: str) -> bool:
        allowed = self.arena.allowed(self.arena.numbered([board]))[0]
        return self._is_action(guess) and bool(allowed[self.arena.index_of[guess]])

    def _lessons(self, moves: Mapping[Board, str]) -> Lessons:
        actions = np.array([self.arena.index_of[guess] for guess in moves.values()], np.int32)
        return Lessons(self.arena.numbered(list(moves)), actions)
