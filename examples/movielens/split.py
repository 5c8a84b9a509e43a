#!/usr/bin/env python3
"""Writes train.data and test.data: the split of u.data that the Recommenders project reports on."""

import argparse
import random
import sys
from collections import defaultdict
from pathlib import Path

SEED = 42
TRAINING_SHARE = 0.75


def numpy_generator(seed: int) -> random.Random:
    """Gives the doubles of NumPy's RandomState(seed).random_sample, with no need for NumPy.

    Both are the same Mersenne Twister, and differ only in how a seed fills its state.
    """
    state = [seed]
    for i in range(1, 624):
        state.append((1812433253 * (state[-1] ^ (state[-1] >> 30)) + i) % 2**32)
    generator = random.Random()
    generator.setstate((3, (*state, len(state)), None))
    return generator


def published_split(lines: list[str]) -> tuple[list[str], list[str]]:
    """The training and the test lines, each in file order. A line starts with its user and a tab."""
    generator = numpy_generator(SEED)
    draws: dict[str, list[tuple[float, int]]] = defaultdict(list)
    for row, line in enumerate(lines):
        draws[line.split("\t")[0]].append((generator.random(), row))
    training = {row for own in draws.values() for _, row in sorted(own)[: round(TRAINING_SHARE * len(own))]}
    return (
        [line for row, line in enumerate(lines) if row in training],
        [line for row, line in enumerate(lines) if row not in training],
    )


def read_ratings(path: Path) -> list[str]:
    """Some copies of the file start with comments, which take no part in the draw."""
    lines = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), start=1):
        if not line.strip() or line.startswith("#"):
            continue
        if line.count("\t") != 3:
            raise ValueError(f"line {number} is not a user, item, rating and time between tabs")
        lines.append(line)
    if not lines:
        raise ValueError("it has no ratings")
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", type=Path, help="u.data of MovieLens-100K")
    parser.add_argument("folder", type=Path, help="where the two files go")
    arguments = parser.parse_args()
    try:
        parts = published_split(read_ratings(arguments.ratings))
        arguments.folder.mkdir(parents=True, exist_ok=True)
        for name, lines in zip(("train.data", "test.data"), parts):
            path = arguments.folder / name
            path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
            print(f"{path}: {len(lines)} rows")
    except OSError as failure:
        sys.exit(f"split.py: {failure}")
    except ValueError as failure:
        sys.exit(f"split.py: {arguments.ratings}: {failure}")


if __name__ == "__main__":
    main()
