"""Prints made-up impressions in Criteo's layout. Usage: generate.py ROWS

Clicks depend on i1, i5, c1, c3, the pair of c6 and c9, and whether i12 is empty. All else is noise.
"""

import math
import random
import sys
import zlib

# The number of values that each categorical column can take.
CARDINALITIES = [40, 500, 300, 100_000, 300, 8, 10_000, 600, 3, 30_000, 5_000, 100_000, 3_000] * 2
EMPTY_SHARE = 0.15


def code(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())


def effect(*parts: object) -> float:
    """What a category adds to the log odds of a click: from -1 to 1, and the same on every row."""
    return code("effect", *parts) / 2**31 - 1


def impression(dice: random.Random) -> str:
    counts = [None if dice.random() < EMPTY_SHARE else int(dice.lognormvariate(1, 1.5)) for _ in range(13)]
    # A few categories are common, and most are rare.
    kinds = [None if dice.random() < EMPTY_SHARE else int(size ** dice.random()) for size in CARDINALITIES]
    log_odds = (
        -1.4
        + 0.5 * math.log1p(counts[0] or 0)
        - 0.4 * math.log1p(counts[4] or 0)
        + (0.7 if counts[11] is None else 0)
        + effect(1, kinds[0])
        + effect(3, kinds[2])
        + effect(6, kinds[5], kinds[8])
    )
    cells = [str(int(dice.random() < 1 / (1 + math.exp(-log_odds))))]
    cells += ["" if count is None else str(count) for count in counts]
    cells += ["" if kind is None else f"{code(column, kind):08x}" for column, kind in enumerate(kinds)]
    return "\t".join(cells)


if __name__ == "__main__":
    seeded = random.Random(1)
    for _ in range(int(sys.argv[1])):
        print(impression(seeded))
