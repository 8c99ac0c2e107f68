"""The network as a PyTorch module."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from neurowordle import stages
from neurowordle._native import MAX_TURNS
from neurowordle.game.board import Board
from neurowordle.genome import LAYERS, TAIL_SIZE, genome_size, tensor_views
from neurowordle.network.model import Mask, Model
from neurowordle.system.arguments import checked
from neurowordle.system.errors import InputError

TURN_SLOTS = MAX_TURNS - 1
FEATURES = LAYERS[0].inputs
SHAPES_OF_A_BOARD = ((TURN_SLOTS, FEATURES), (MAX_TURNS, FEATURES))


@checked
class Network(nn.Module):
    """Scores every action on a batch of boards. Its `state_dict` has the model file's tensors."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.actions = model.actions
        layers = [nn.Linear(layer.inputs, layer.outputs) for layer in LAYERS]
        self.encoder, self.trunk = nn.ModuleList(layers[:2]), nn.ModuleList(layers[2:])
        self.embedding = _Embedding(model)
        self.load_state_dict({name: torch.tensor(view) for name, view in model.tensors.items()})

    @staticmethod
    def features(boards: Sequence[Board]) -> Tensor:
        """[boards, 5, 145]: each turn's one-hot inputs, oldest first. An empty slot is zeros."""
        features = np.zeros((len(boards), TURN_SLOTS, FEATURES), np.float32)
        for slots, board in zip(features, boards, strict=True):
            if len(board) > TURN_SLOTS:
                raise InputError(f"the network has {TURN_SLOTS} turn slots, not {len(board)}")
            for slot, row in enumerate(board):
                slots[slot] = stages.turn_features(*row)
        return torch.from_numpy(features)

    def policy(self, features: Tensor | NDArray[Any]) -> Tensor:
        """[boards, 64]. `features` is as for `forward`."""
        features = torch.as_tensor(features).to(self.embedding.tail)
        if features.ndim not in (2, 3) or features.shape[-2:] not in SHAPES_OF_A_BOARD:
            raise InputError(
                f"features must have shape [boards, {TURN_SLOTS} or {MAX_TURNS}, {FEATURES}], "
                f"or that of one board, not {list(features.shape)}"
            )
        if features.ndim == 2:
            return self.policy(features[None])[0]
        features = features[:, :TURN_SLOTS]  # a sixth row ends the game
        filled = features.amax(-1) > 0
        turns = self.encoder[1](self.encoder[0](features[filled]).relu())
        slots = turns.new_zeros(*filled.shape, turns.shape[-1]).index_put((filled,), turns)
        hidden = torch.cat([~filled[:, :1], slots.flatten(1)], 1)
        for layer in self.trunk[:-1]:
            hidden = layer(hidden).relu()
        return self.trunk[-1](hidden)  # type: ignore[no-any-return]

    def forward(self, features: Tensor | NDArray[Any]) -> Tensor:
        """[boards, actions], before any mask.

        It takes what `features` gives, or observations of the Gymnasium environment, as a tensor or
        an array. One board without the first axis gives [actions].
        """
        return self.embedding.scores(self.policy(features))

    def to_model(self, mask: Mask = "repeat", metadata: Mapping[str, str] | None = None) -> Model:
        """Rounded to float16."""
        genome = np.empty(genome_size(len(self.actions)), np.float16)
        views = tensor_views(genome)
        for name, tensor in self.state_dict().items():
            views[name][...] = tensor.half().cpu().numpy()
        return Model(genome, self.actions, mask, metadata or {})


class _Embedding(nn.Module):
    fixed: Tensor

    def __init__(self, model: Model) -> None:
        super().__init__()
        whole = torch.from_numpy(stages.output_embedding(model.genome, model.actions))
        self.register_buffer("fixed", whole[:, :-TAIL_SIZE], persistent=False)
        self.tail = nn.Parameter(whole[:, -TAIL_SIZE:].clone())

    def scores(self, policy: Tensor) -> Tensor:
        return policy @ torch.cat([self.fixed, self.tail], 1).T
