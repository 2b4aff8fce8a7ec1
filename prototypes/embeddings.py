"""The banks' sentences as vectors, kept on disk so that a warm start embeds nothing."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np
from tqdm import tqdm

from models.cache import made_once
from models.encoders import TextEncoder, Vectors
from prototypes.banks import Bank, Banks


def embedded(sentences: Sequence[str], encoder: TextEncoder) -> Vectors:
    """Call it a class at a time, so that editing one class embeds only that one again."""
    key = hashlib.sha256(json.dumps([encoder.identity, sentences]).encode()).hexdigest()[:24]
    return np.load(made_once(f"sentences/{key}.npy", lambda draft: np.save(draft, encoder.embed_texts(sentences))))


def with_progress(banks: Banks) -> Iterable[tuple[str, Bank]]:
    """A bar appears only if they take a while, as they do the first time."""
    return cast(
        Iterable[tuple[str, Bank]], tqdm(banks.items(), "Reading the sentence banks, once", leave=False, delay=5)
    )
