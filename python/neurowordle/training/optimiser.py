"""SOAP (Vyas et al., 2024): Adam, run in the principal axes of each layer's gradients.

The layers are small, so the axes are cheap, and the network learns in far fewer steps.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from neurowordle.system.formats import Tensors

BETAS = 0.95, 0.99
EPSILON = 1e-8
STEPS_BETWEEN_AXES = 20
WIDEST = 512  # a longer side, as the tail's may be, keeps its own axes


class Soap:
    """For one matrix, whose columns are the `parts` side by side: a layer's weights and biases."""

    def __init__(self, parts: Sequence[Tensor]) -> None:
        self.parts = parts
        zeros = torch.zeros_like(torch.column_stack(list(parts)))
        self.state = {"momentum": zeros, "square": zeros.clone()}
        self._sides = [side for side, size in enumerate(zeros.shape) if size <= WIDEST]
        for side in self._sides:
            identity = torch.eye(zeros.shape[side], device=zeros.device)
            self.state |= {f"gram{side}": EPSILON * identity, f"axes{side}": identity}

    @torch.no_grad()
    def step(self, count: int, rate: float, decay: float) -> None:
        """Takes the parts' gradients, and clears them. `count` is 1 at the first step."""
        state, (first, second) = self.state, BETAS
        gradient = torch.column_stack([part.grad for part in self.parts if part.grad is not None])
        for side in self._sides:
            rows = gradient.T if side else gradient
            gram = state[f"gram{side}"].addmm_(rows, rows.T, beta=second)
            if count % STEPS_BETWEEN_AXES == 1:
                # float32 fails to converge on the many equal eigenvalues of idle neurons.
                state[f"axes{side}"].copy_(torch.linalg.eigh(gram.double()).eigenvectors)
        state["momentum"].lerp_(gradient, 1 - first)
        state["square"].lerp_(self._rotated(gradient).square(), 1 - second)
        spread = (state["square"] / (1 - second**count)).sqrt() + EPSILON
        change = self._rotated(self._rotated(state["momentum"]) / spread, back=True)
        widths = [part.numel() // len(part) for part in self.parts]
        for part, columns in zip(self.parts, torch.split(change, widths, 1), strict=True):
            part.mul_(1 - rate * decay).sub_(columns.view_as(part), alpha=rate / (1 - first**count))
            part.grad = None

    def save(self, name: str) -> Tensors:
        return {f"{name}.{key}": value.cpu().numpy() for key, value in self.state.items()}

    def restore(self, name: str, tensors: Tensors) -> None:
        for key, value in self.state.items():
            value.copy_(torch.tensor(tensors[f"{name}.{key}"]))

    def _rotated(self, matrix: Tensor, back: bool = False) -> Tensor:
        for side in self._sides:
            axes = self.state[f"axes{side}"].T if back else self.state[f"axes{side}"]
            matrix = matrix @ axes if side else axes.T @ matrix
        return matrix
