"""The plain network in fp32, one stage at a time. The tuned paths are tested against it.

A `genome` is a flat float16 array, such as `Model.genome`. A `board` is a list of (guess, tiles)
rows, such as `WordleGrid.board`.
"""

from neurowordle import _native
from neurowordle.system.arguments import checked_native

__all__ = [
    "allowed_actions",
    "choose_word",
    "dense_trunk",
    "encode_turn",
    "model_input",
    "output_embedding",
    "policy_vector",
    "turn_features",
]

allowed_actions = checked_native(_native.allowed_actions, __name__)
choose_word = checked_native(_native.choose_word, __name__)
dense_trunk = checked_native(_native.dense_trunk, __name__)
encode_turn = checked_native(_native.encode_turn, __name__)
model_input = checked_native(_native.model_input, __name__)
output_embedding = checked_native(_native.output_embedding, __name__)
policy_vector = checked_native(_native.policy_vector, __name__)
turn_features = checked_native(_native.turn_features, __name__)
