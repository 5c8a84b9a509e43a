"""The ranking workload's seeded data, and the page that ranking.sql must make of it."""

import math
import random
from collections import defaultdict
from statistics import fmean
from typing import Any

Row = dict[str, Any]
Tables = dict[str, dict[int, Any]]

USERS, SEGMENTS, PRODUCTS, CANDIDATES, DIMENSIONS = 1000, 20, 20_000, 2000, 32
REAL_WEIGHTS = {f"f{n + 1:02}": (n % 7 + 1) / 10 for n in range(30)}
COUNT_WEIGHTS = {f"n{n + 1:02}": n % 5 + 1 for n in range(16)}
WORDS = "Oak Linen Steel Travel Compact Classic Winter Garden Wireless Folding Ceramic refurbished".split()


def make_tables() -> Tables:
    """Each table as a dict from key to its row, or to its list of rows."""
    rng = random.Random(50)

    def vector() -> list[float]:
        # Sixty-fourths are the same number in Python and in a FLOAT column.
        return [rng.randint(-64, 64) / 64 for _ in range(DIMENSIONS)]

    def product(sku: int) -> Row:
        return {
            "sku": sku,
            "title": " ".join(rng.sample(WORDS, 2)) + f" no. {sku}",
            "brand": f"brand{rng.randrange(400)}",
            "shelf": f"dept{rng.randrange(12)}/aisle{rng.randrange(30)}",
            "embedding": vector(),
            **{name: round(rng.random(), 4) for name in REAL_WEIGHTS},
            **{name: rng.randrange(1000) for name in COUNT_WEIGHTS},
        }

    return {
        "shoppers": {
            user: {"user_id": user, "segment": user % SEGMENTS, "keyword": rng.choice(WORDS).lower(), "taste": vector()}
            for user in range(USERS)
        },
        "pools": {
            segment: [{"segment": segment, "sku": sku} for sku in rng.sample(range(PRODUCTS), CANDIDATES)]
            for segment in range(SEGMENTS)
        },
        "products": {sku: product(sku) for sku in range(PRODUCTS)},
    }


def expected_page(tables: Tables, user: int) -> list[tuple[int, str, float]]:
    """The sku, label and lift of each place."""
    shopper = tables["shoppers"][user]
    products = [tables["products"][row["sku"]] for row in tables["pools"][shopper["segment"]]]
    scores = {row["sku"]: score(shopper, row) for row in products if "refurbished" not in row["title"]}

    departments, brands = defaultdict(list), defaultdict(list)
    for sku in sorted(scores, key=lambda sku: (-scores[sku], sku)):
        departments[tables["products"][sku]["shelf"].split("/")[0]].append(sku)
        brands[tables["products"][sku]["brand"]].append(sku)
    lifts = {}
    for skus in departments.values():
        mean = fmean(scores[sku] for sku in skus)
        lifts.update({sku: scores[sku] - mean for sku in skus})

    shortlist = sorted((sku for skus in brands.values() for sku in skus[:3]), key=lambda sku: (-lifts[sku], sku))
    rows = [tables["products"][sku] for sku in shortlist]
    picks = pick_by_determinant([row["embedding"] for row in rows], [lifts[sku] for sku in shortlist], 0.3, 20)
    return [
        (row["sku"], f"{row['brand'].upper()}: {row['title'][:12]}", lifts[row["sku"]])
        for row in map(rows.__getitem__, picks)
    ]


def score(shopper: Row, product: Row) -> float:
    return float(
        sum(weight * product[name] for name, weight in REAL_WEIGHTS.items())
        + sum(weight * product[name] for name, weight in COUNT_WEIGHTS.items()) / 10000
        + 2 * cosine(shopper["taste"], product["embedding"])
        + (shopper["keyword"] in product["title"].lower())
    )


def cosine(a: list[float], b: list[float]) -> float:
    return sum(x * y for x, y in zip(a, b)) / (math.hypot(*a) * math.hypot(*b))


def pick_by_determinant(vectors: list[list[float]], scores: list[float], theta: float, count: int) -> list[int]:
    qualities = [math.exp(max(score, 0) * theta / (2 * (1 - theta))) for score in scores]
    gains = [quality**2 for quality in qualities]
    factors: list[list[float]] = [[] for _ in vectors]
    picks: list[int] = []
    while len(picks) < count:
        best = max((i for i in range(len(gains)) if i not in picks), key=gains.__getitem__)
        picks.append(best)
        pivot, scale = list(factors[best]), math.sqrt(gains[best])
        for i, factor in enumerate(factors):
            kernel = qualities[best] * qualities[i] * (1 + cosine(vectors[best], vectors[i])) / 2
            factor.append((kernel - sum(x * y for x, y in zip(pivot, factor))) / scale)
            gains[i] -= factor[-1] ** 2
    return picks
