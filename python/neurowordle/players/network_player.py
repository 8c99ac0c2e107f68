"""A network as a player. It chooses by its forward pass alone."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from neurowordle import stages
from neurowordle._native import MAX_TURNS, NO_ACTION, choose_word
from neurowordle.game.rules import Board
from neurowordle.network.model import Mask, Model
from neurowordle.network.population import Population, Results
from neurowordle.players.base import Conditions, GameRules, NoMoveError, Played, Player
from neurowordle.solvers import GamesByAnswer
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import InputError, first_few, warn


class NetworkPlayer(Player):
    def __init__(
        self, model: Model, rules: GameRules, mask: Mask | None, device: Device | DeviceChoice
    ) -> None:
        self.model, self.device = model, device
        self.mask = raised_mask(mask or model.mask, rules.hard)
        super().__init__(rules, network_conditions(self.mask, len(model.actions), model.method))

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        if len(board) >= MAX_TURNS:
            raise NoMoveError("the network has five turn slots, so it can't make a seventh guess")
        word = choose_word(self.model.genome, self.model.actions, board, self.mask)
        if word is None:
            raise NoMoveError(f"the {self.mask} mask allows none of the network's actions")
        return word

    def rank(self, board: Board, remaining: Sequence[str], top: int) -> Mapping[str, float]:
        genome, actions = self.model.genome, self.model.actions
        scores = stages.output_embedding(genome, actions) @ stages.policy_vector(genome, board)
        allowed = stages.allowed_actions(actions, board, self.mask)
        order = np.argsort(-scores, kind="stable")
        legal = (at for at in order[allowed[order]] if actions[at] in self.rules.legal)
        if ranking := {actions[at]: float(scores[at]) for at in islice(legal, top)}:
            return ranking
        raise NoMoveError(f"the {self.mask} mask allows no action that is a legal guess")

    def play(self, answer: str, opener: str | None) -> tuple[str, ...]:
        if answer not in (*self.model.actions, opener):
            warn(f"{answer!r} is not among the network's actions, so it can't win")
        return self.games([answer], opener)[answer]

    def play_all(self, opener: str | None) -> Played:
        warn_of_unplayable(self.rules.answers, self.model.actions)
        return Played(self.games(self.rules.answers, opener))

    def games(self, answers: Sequence[str], opener: str | None) -> GamesByAnswer:
        model = self.model
        population = Population(
            1, answers, model.actions, shared_tail=model.tail, device=self.device
        )
        population.write([0], [model.network])
        results = population.evaluate(mask=self.mask, opener=opener, keep_games=True)
        require_finite(results, population.device)
        return games_of(population, results, 0, opener)


def network_conditions(mask: Mask, actions: int, method: str) -> Conditions:
    return Conditions("network", mask != "repeat", mask, actions, method)


def raised_mask(mask: Mask, hard: bool) -> Mask:
    return "hard" if hard and mask == "repeat" else mask


def games_of(
    population: Population, results: Results, row: int, opener: str | None
) -> GamesByAnswer:
    """One genome's games as words, from an evaluation on every answer that kept them."""
    assert results.games is not None
    games = [
        tuple(word_of(action, population, opener) for action in actions if action != NO_ACTION)
        for actions in results.games.actions[row].tolist()
    ]
    return dict(sorted(zip(population.answers, games, strict=True)))


def word_of(action: int, population: Population, opener: str | None) -> str:
    return population.actions[action] if action >= 0 else opener or ""


def warn_of_unplayable(answers: Sequence[str], actions: Sequence[str]) -> None:
    if missing := sorted(set(answers).difference(actions)):
        warn(
            f"{len(missing):,} of {len(answers):,} answers are not among the network's actions, "
            f"so it can't choose them: {first_few(missing)}"
        )


def require_finite(results: Results, device: Device) -> None:
    if not results.finite.all():
        hint = "; the CPU computes in fp32, so try it" if device.kind == "cuda" else ""
        raise InputError(f"the network's weights are so large that its activations overflow{hint}")
