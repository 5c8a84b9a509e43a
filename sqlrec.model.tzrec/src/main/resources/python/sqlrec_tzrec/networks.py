"""The networks. Each takes one tensor for each of its features, as `encoding` makes them."""

import math
from collections.abc import Mapping
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from sqlrec_tzrec.job import DSSM
from sqlrec_tzrec.schema import Blueprint, Feature, Part

TEMPERATURE = 0.05
MOST_DEVIATIONS = 10.0
INITIAL_DEVIATION = 0.001
# The vectors start small, and without this an MLP's biases drown them for many steps.
MLP_GAIN = 30.0


class IdEmbedding(nn.Embedding):
    """An id's vector, or the mean of an array's. NULL has a vector of its own, and an empty array gives zeros."""

    def __init__(self, feature: Feature, width: int) -> None:
        super().__init__(feature.buckets + 1, width, sparse=True)
        self.array = feature.array

    def reset_parameters(self) -> None:
        # Small, so that an id which training never saw says next to nothing.
        nn.init.normal_(self.weight, std=INITIAL_DEVIATION)
        nn.init.zeros_(self.weight[0])

    def forward(self, ids: Tensor) -> Tensor:
        if not self.array:
            return super().forward(ids)
        count = (ids != 0).to(self.weight.dtype).sum(1, keepdim=True).clamp(min=1)
        if torch.compiler.is_exporting():
            # ONNX would run a bag as a loop over the rows. Padding adds nothing, since row 0 stays zero.
            return functional.embedding(ids, self.weight).sum(1) / count
        return functional.embedding_bag(ids, self.weight, mode="sum", sparse=True, padding_idx=0) / count


class NumberEmbedding(nn.Module):
    """A standardised number times one vector, or another vector where it is missing."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(()))
        self.register_buffer("deviation", torch.ones(()))
        self.slope = nn.Parameter(torch.randn(width) * INITIAL_DEVIATION)
        self.missing = nn.Parameter(torch.zeros(width))

    def forward(self, numbers: Tensor) -> Tensor:
        absent = numbers.isnan()[:, None]
        standard = (torch.where(absent, self.mean, numbers[:, None]) - self.mean) / self.deviation
        return torch.where(absent, self.missing, standard.clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS) * self.slope)


class Scorer(nn.Module):
    """What one service runs."""

    def __init__(self, features: list[Feature], hidden_units: list[int], outputs: int, extra_width: int) -> None:
        super().__init__()
        self.features = features
        self.embeddings = nn.ModuleList(
            IdEmbedding(each, each.embedding_dim + extra_width)
            if each.buckets
            else NumberEmbedding(each.embedding_dim + extra_width)
            for each in features
        )
        widths = [sum(feature.embedding_dim for feature in features), *hidden_units]
        hidden = [layer for pair in pairwise(widths) for layer in (_linear(*pair), nn.ReLU())]
        self.layers = nn.Sequential(*hidden, _linear(widths[-1], outputs))

    def inputs(self, batch: Mapping[str, Tensor]) -> list[Tensor]:
        return [batch[feature.column] for feature in self.features]

    def embed(self, inputs: list[Tensor]) -> list[Tensor]:
        return [embedding(tensor) for embedding, tensor in zip(self.embeddings, inputs, strict=True)]

    def mlp(self, vectors: list[Tensor]) -> Tensor:
        outputs: Tensor = self.layers(torch.cat(vectors, 1) * MLP_GAIN)
        return outputs.float()

    def standardise(self, moments: Mapping[str, tuple[float, float]]) -> None:
        for feature, embedding in zip(self.features, self.embeddings, strict=True):
            if isinstance(embedding, NumberEmbedding):
                embedding.mean.fill_(moments[feature.column][0])
                embedding.deviation.fill_(moments[feature.column][1])


class DeepFm(Scorer):
    """Adds a linear model, pairwise products and an MLP. A vector's last number is its linear weight."""

    def __init__(self, features: list[Feature], hidden_units: list[int]) -> None:
        super().__init__(features, hidden_units, outputs=1, extra_width=1)

    def start_at_odds(self, odds: float) -> None:
        """A bias needs thousands of steps to reach a rare label's rate, and bends the other weights meanwhile."""
        nn.init.constant_(self.layers[-1].get_parameter("bias"), math.log(odds))

    def logits(self, inputs: list[Tensor]) -> Tensor:
        embedded = self.embed(inputs)
        vectors = [vector[:, :-1] for vector in embedded]
        widest = max(feature.embedding_dim for feature in self.features)
        fields = torch.stack([functional.pad(vector, (0, widest - vector.shape[1])) for vector in vectors], 1)
        total = fields.sum(1)
        pairs = 0.5 * (total * total - (fields * fields).sum(1)).sum(1)
        linear = torch.cat([vector[:, -1:] for vector in embedded], 1).sum(1)
        return linear + pairs + self.mlp(vectors)[:, 0]

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return torch.sigmoid(self.logits(inputs))


class Tower(Scorer):
    """Gives vectors of length 1, so that inner product, cosine and distance rank alike."""

    def __init__(self, features: list[Feature], hidden_units: list[int], outputs: int) -> None:
        super().__init__(features, hidden_units, outputs, extra_width=0)

    def forward(self, inputs: list[Tensor]) -> Tensor:
        return functional.normalize(self.mlp(self.embed(inputs)), dim=1)


class Network(nn.Module):
    """What is trained. Calling it on a batch gives the loss."""

    def scorers(self) -> list[Scorer]:
        """One for each part of the blueprint, in its order."""
        return [child for child in self.children() if isinstance(child, Scorer)]

    def tables(self) -> list[Tensor]:
        return [module.weight for module in self.modules() if isinstance(module, IdEmbedding)]


class WideAndDeep(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()
        self.ranker = DeepFm(blueprint.features, blueprint.parts[0].hidden_units)

    def forward(self, batch: Mapping[str, Tensor], labels: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self.ranker.logits(self.ranker.inputs(batch)), labels)


class Dssm(Network):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__()

        def tower(part: Part) -> Tower:
            return Tower(blueprint.features_of(part), part.hidden_units, blueprint.output_dim)

        self.user, self.item = map(tower, blueprint.parts)

    def match(self, batch: Mapping[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Each row's scores for the batch's distinct items, and which of them is its own.

        An item that stands in several rows counts once, or it would be its own negative.
        """
        items = self.item.inputs(batch)
        bits = [each.view(torch.int32).long() if each.is_floating_point() else each for each in items]
        distinct, own = torch.column_stack(bits).unique(dim=0, return_inverse=True)  # type: ignore[no-untyped-call]
        rows = own.new_zeros(len(distinct)).scatter_(0, own, torch.arange(len(own), device=own.device))
        scores = self.user(self.user.inputs(batch)) @ self.item([each[rows] for each in items]).T
        return scores.float() / TEMPERATURE, own

    def forward(self, batch: Mapping[str, Tensor], labels: Tensor) -> Tensor:
        return functional.cross_entropy(*self.match(batch))


def build(blueprint: Blueprint) -> WideAndDeep | Dssm:
    return Dssm(blueprint) if blueprint.type == DSSM else WideAndDeep(blueprint)


def _linear(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.kaiming_normal_(layer.weight)
    # Not zero, or a tower would have no direction for a row of NULLs.
    nn.init.uniform_(layer.bias, -INITIAL_DEVIATION / 10, INITIAL_DEVIATION / 10)
    return layer
