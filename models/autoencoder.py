"""Stage II's model: the cascade paper's convolutional autoencoder, fitted to one camera's ordinary pictures."""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import nn

from domain.errors import ModelError

SIDE_PX = 128
PATCH_PX = 8
BATCH = 1  # for the same CPU time, more steps of one picture fit better than fewer steps of several
LEARNING_RATE = 2e-3
WARM_UP_STEPS = 20
BOTTLENECK_CHANNELS = 32


def _layers() -> nn.Sequential:
    """128 x 128 in; 3, 16, 32 and 64 channels at stride 2; a bottleneck with a 7 x 7 kernel; and its mirror."""
    return nn.Sequential(
        nn.Conv2d(3, 16, 3, stride=2, padding=1),
        nn.ReLU(),
        nn.Conv2d(16, 32, 3, stride=2, padding=1),
        nn.ReLU(),
        nn.Conv2d(32, 64, 3, stride=2, padding=1),
        nn.ReLU(),
        nn.Conv2d(64, BOTTLENECK_CHANNELS, 7),
        nn.ConvTranspose2d(BOTTLENECK_CHANNELS, 64, 7),
        nn.ReLU(),
        nn.ConvTranspose2d(64, 32, 3, stride=2, padding=1, output_padding=1),
        nn.ReLU(),
        nn.ConvTranspose2d(32, 16, 3, stride=2, padding=1, output_padding=1),
        nn.ReLU(),
        nn.ConvTranspose2d(16, 3, 3, stride=2, padding=1, output_padding=1),
    )


class _Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = _layers()
        self.usual = nn.Buffer(torch.full((3, SIDE_PX, SIDE_PX), 0.5))
        """The median picture. With it taken off before and put back after, the layers need learn only what varies."""

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        return torch.sigmoid(self.layers((batch - self.usual) * 4) + self.usual.logit(0.01))


def _fresh(generator: torch.Generator) -> _Network:
    """Seeded without torch's global generator, which other threads share."""
    network = _Network()
    for parameter in network.parameters():
        if parameter.dim() > 1:
            nn.init.xavier_uniform_(parameter, generator=generator)
        else:
            nn.init.zeros_(parameter)
    return network


def _restored(weights: bytes) -> _Network:
    network = _Network()
    try:
        network.load_state_dict(safetensors.torch.load(weights))
    except (safetensors.SafetensorError, RuntimeError) as error:
        raise ModelError("The autoencoder's saved weights are damaged, or are another network's.") from error
    return network


_restored_for_reading = lru_cache(maxsize=16)(_restored)


def _tensor(pictures: NDArray[np.uint8]) -> torch.Tensor:
    return torch.from_numpy(pictures.astype(np.float32) / 255).permute(0, 3, 1, 2)


def fit(
    pictures: NDArray[np.uint8],
    steps: int,
    start: bytes | None = None,
    seed: int = 0,
    watchers: Mapping[int, Callable[[bytes], None]] = {},
) -> bytes:
    """Safetensors weights fitted to (n, 128, 128, 3) pictures, going on from `start`.

    Each of the `watchers` is shown the weights after that many steps.
    """
    generator = torch.Generator().manual_seed(seed)
    network = _fresh(generator) if start is None else _restored(start)
    network.usual.copy_(_tensor(pictures[:: len(pictures) // 100 + 1]).median(0).values)
    optimiser = torch.optim.Adam(network.parameters(), betas=(0.9, 0.95), fused=True)
    for step in range(steps):
        rise, fall = min((step + 1) / WARM_UP_STEPS, 1), math.sqrt(1 - step / steps)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * rise * fall
        batch = _tensor(pictures[torch.randint(len(pictures), (BATCH,), generator=generator).numpy()])
        optimiser.zero_grad()
        nn.functional.mse_loss(network(batch), batch).backward()
        optimiser.step()
        if step + 1 in watchers:
            watchers[step + 1](safetensors.torch.save(network.state_dict()))
    return safetensors.torch.save(network.state_dict())


def reconstructed(weights: bytes, pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    """In the pictures' shape, with pixels from 0 to 1."""
    with torch.no_grad():
        return _restored_for_reading(weights)(_tensor(pictures)).permute(0, 2, 3, 1).numpy()


def patch_errors(weights: bytes, pictures: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Mean squared error of each 8 x 8 patch, (n, 16, 16), for pixels from 0 to 1. A picture's mean is Eq. 2."""
    squared = np.square(reconstructed(weights, pictures) - pictures.astype(np.float32) / 255)
    count, rows, columns, _ = squared.shape
    patches = squared.reshape(count, rows // PATCH_PX, PATCH_PX, columns // PATCH_PX, -1)
    return np.asarray(patches.mean(axis=(2, 4)), np.float32)
