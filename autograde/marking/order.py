"""An order in which similar answers come together, so that they get like marks, and sooner."""

import re
from collections.abc import Sequence
from zlib import crc32

FEATURES = 512
BLOCK = 2_500  # answers compared with one another; it bounds the time and memory
MAX_CHARACTERS = 2_000  # read of each answer


def similar_together(texts: Sequence[str]) -> list[int]:
    """Indices, each followed by its nearest unused neighbour by the cosine of hashed TF-IDF."""
    import numpy as np

    counts = np.zeros((len(texts), FEATURES), np.float32)
    for row, text in zip(counts, texts):
        words = set(re.findall(r"\w+", text[:MAX_CHARACTERS].lower()))
        row[[crc32(word.encode()) % FEATURES for word in words]] = 1
    vectors = counts * np.log((len(texts) + 2) / (counts.sum(axis=0) + 1))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    order = []
    for start in range(0, len(texts), BLOCK):
        block = vectors[start : start + BLOCK]
        similarity, used = block @ block.T, np.zeros(len(block), np.float32)
        index = int(similarity.sum(axis=1).argmax())  # the most typical answer sets the standard
        for _ in block:
            order.append(start + index)
            used[index] = -np.inf
            index = int((similarity[index] + used).argmax())
    return order
