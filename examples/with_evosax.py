"""OpenAI's evolution strategy from evosax, on the whole network, as a full run.

    pip install evosax
    cd examples
    neurowordle evolve --out runs/evosax --algorithm with_evosax:OpenES --sample 40 --seconds 20

With JAX on the GPU, the genomes reach the evaluator without visiting the host.
"""

import os
from typing import Any

# JAX would otherwise take most of the GPU's memory for itself.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import optax
from evosax.algorithms import Open_ES

STEP, LAST_STEP = 0.05, 0.002


class OpenES:
    """It searches in units of each gene's scale, so that one sigma suits every layer."""

    def __init__(self, start: Any, scales: Any, settings: Any) -> None:
        self.scales, self.settings = jax.numpy.asarray(scales), settings
        adam = optax.inject_hyperparams(optax.adam)(learning_rate=STEP, b1=0.5)
        mean = jax.numpy.asarray(start / scales)
        self.strategy = Open_ES(settings.population, mean, optimizer=adam)
        self.params, self.key = self.strategy.default_params, jax.random.key(settings.seed)
        self.state = self.strategy.init(self.key, mean, self.params)

    def ask(self, progress: float) -> Any:
        first, last = self.settings.sigma_start, self.settings.sigma_end
        self.state.opt_state.hyperparams["learning_rate"] = STEP + (LAST_STEP - STEP) * progress
        state = self.state.replace(std=first * (last / first) ** progress)
        key = jax.random.fold_in(self.key, state.generation_counter)
        self.asked, self.state = self.strategy.ask(key, state, self.params)
        return self.asked * self.scales

    def tell(self, fitness: Any) -> None:
        self.state, _ = self.strategy.tell(self.key, self.asked, fitness, self.state, self.params)

    def centre(self) -> Any:
        return self.state.mean * self.scales

    def save(self) -> dict[str, Any]:
        return {str(place): leaf for place, leaf in enumerate(jax.tree.leaves(self.state))}

    def restore(self, arrays: dict[str, Any]) -> None:
        leaves = [jax.numpy.asarray(arrays[str(place)]) for place in range(len(arrays))]
        self.state = jax.tree.unflatten(jax.tree.structure(self.state), leaves)
