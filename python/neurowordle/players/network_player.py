"""A network as a player. It chooses by its forward pass alone."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from neurowordle._native import NO_ACTION, choose_word
from neurowordle.game.board import Board, GamesByAnswer, opener_words
from neurowordle.game.spec import GameSpec
from neurowordle.network.actions import warn_of_unplayable
from neurowordle.network.model import Model
from neurowordle.network.playing import network_conditions, ranked_actions, require_finite
from neurowordle.network.population import Population, Results
from neurowordle.players.base import NoMoveError, Played, Player
from neurowordle.system.device import Device, DeviceChoice
from neurowordle.system.errors import warn


class NetworkPlayer(Player):
    """It plays under the game's mask, whatever the model's own is."""

    def __init__(self, model: Model, game: GameSpec, device: Device | DeviceChoice) -> None:
        super().__init__(game, network_conditions(model, game))
        self.model, self.device = model, device
        self.unplayable_hint = ""
        """Advice to add to the warning that some answers are not among the actions."""

    def choose(self, board: Board, remaining: Sequence[str]) -> str:
        if len(board) >= self.game.turns:
            raise NoMoveError("the network has five turn slots, so it can't make a seventh guess")
        word = choose_word(self.model.genome, self.model.actions, board, self.game.mask)
        if word is None:
            raise NoMoveError(f"the {self.game.mask} mask allows none of the network's actions")
        return word

    def rank(self, board: Board, remaining: Sequence[str], top: int) -> Mapping[str, float]:
        ranked = ranked_actions(self.model, board, self.game.mask)
        legal = ((word, score) for word, score in ranked if word in self.game.legal)
        if ranking := dict(islice(legal, top)):
            return ranking
        raise NoMoveError(f"the {self.game.mask} mask allows no action that is a legal guess")

    def play(self, answer: str, opener: str | None) -> tuple[str, ...]:
        if answer not in (*self.model.actions, *opener_words(opener or "")):
            warn(f"{answer!r} is not among the network's actions, so it can't win")
        return self.games([answer], opener)[answer]

    def play_all(self, opener: str | None) -> Played:
        warn_of_unplayable(self.game.answers, self.model.actions, self.unplayable_hint)
        return Played(self.games(self.game.answers, opener))

    def games(self, answers: Sequence[str], opener: str | None) -> GamesByAnswer:
        model = self.model
        population = Population(
            1, answers, model.actions, shared_tail=model.tail, device=self.device
        )
        population.write([0], [model.network])
        results = population.evaluate(mask=self.game.mask, opener=opener, keep_games=True)
        require_finite(results, population.device)
        return games_of(population, results, 0, opener)


def games_of(
    population: Population, results: Results, row: int, opener: str | None
) -> GamesByAnswer:
    """One genome's games as words, from an evaluation on every answer that kept them."""
    assert results.games is not None
    actions = results.games.actions[row]
    words = np.array(population.actions, object)[actions.clip(min=0)]
    for game, turn in np.argwhere(actions < NO_ACTION).tolist():
        words[game, turn] = word_of(actions[game, turn], population, opener, turn)
    lengths = (actions != NO_ACTION).sum(axis=1).tolist()
    games = [tuple(moves[:length]) for moves, length in zip(words.tolist(), lengths, strict=True)]
    return dict(sorted(zip(population.answers, games, strict=True)))


def word_of(action: int, population: Population, opener: str | None, turn: int = 0) -> str:
    """A word outside the actions can only be the opener's guess for that turn."""
    return population.actions[action] if action >= 0 else opener_words(opener or "")[turn]
