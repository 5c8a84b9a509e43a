"""The training loop of one process."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import torch
from torch.optim import Adagrad, Adam, Optimizer

from sqlrec_tzrec import checkpoint, sharing
from sqlrec_tzrec.curves import Curves
from sqlrec_tzrec.data import Dataset, Survey
from sqlrec_tzrec.job import BadInput, Job, Options, write_json
from sqlrec_tzrec.networks import Dssm, WideAndDeep, build
from sqlrec_tzrec.schema import Blueprint
from sqlrec_tzrec.validation import Batch, validate

PRECISIONS = {"OFF": None, "BF16": torch.bfloat16, "FP16": torch.float16}
SECONDS_BETWEEN_REPORTS = 10


@dataclass(frozen=True)
class Recipe:
    """The options that may change from one checkpoint to the next."""

    sparse_lr: float
    dense_lr: float
    epochs: int
    batch_size: int
    workers: int
    precision: torch.dtype | None
    seed: int

    @staticmethod
    def of(options: Options) -> "Recipe":
        precision = options.text("mixed_precision", "off").upper()
        if precision not in PRECISIONS:
            raise options.refusal("mixed_precision", "BF16, FP16 or off")
        return Recipe(
            sparse_lr=options.number("sparse_lr", 0.001),
            dense_lr=options.number("dense_lr", 0.001),
            epochs=options.integer("num_epochs", 1),
            batch_size=options.integer("batch_size", 8192),
            workers=options.integer("num_workers", 8, least=0),
            precision=PRECISIONS[precision],
            seed=options.integer("seed", 0, least=0),
        )


@dataclass(frozen=True)
class Plan:
    """A job whose options and data have been checked."""

    job: Job
    blueprint: Blueprint
    recipe: Recipe
    dataset: Dataset
    survey: Survey

    @staticmethod
    def of(job: Job) -> "Plan":
        blueprint, recipe = Blueprint.of(job), Recipe.of(job.options)
        if job.base and Blueprint.read(job.base) != blueprint:
            raise BadInput(f"the base checkpoint {job.base} has other features or layers than this model")
        dataset = Dataset(job, blueprint.features)
        return Plan(job, blueprint, recipe, dataset, dataset.survey())


class Training:
    """Process `rank` of `world`. The first one reports, validates and saves."""

    def __init__(self, plan: Plan, device: torch.device, rank: int = 0, world: int = 1) -> None:
        self.plan, self.device, self.rank, self.world = plan, device, rank, world
        torch.manual_seed(plan.recipe.seed)
        base = checkpoint.load(plan.job.base) if plan.job.base else None
        self.network = (base.network if base else self._untrained()).to(device)
        self.optimisers = self._optimisers(base)
        self.scaler = torch.GradScaler(device.type, enabled=plan.recipe.precision == torch.float16)
        self.curves = Curves(plan.job.output)
        if world > 1:
            sharing.copy_first_weights(self.network)

    def run(self) -> None:
        plan = self.plan
        self._report(f"training on {plan.survey.rows} rows, with {self.world} process(es) on {self.device.type}")
        metrics: dict[str, float] = {}
        for epoch in range(1, plan.recipe.epochs + 1):
            metrics = {"loss": self._epoch(epoch)}
            if self.rank == 0:
                metrics |= validate(self.network, self._batches(plan.dataset.validation(plan.recipe.batch_size)))
            if not all(map(math.isfinite, metrics.values())):
                raise BadInput(f"training diverged in epoch {epoch}: lower `dense_lr` and `sparse_lr`")
            figures = ", ".join(f"{name} {value:.4f}" for name, value in metrics.items())
            self._report(f"epoch {epoch}/{plan.recipe.epochs}: {figures}")
            self.curves.add_validation({name: value for name, value in metrics.items() if name != "loss"})
            self._write_curves()
        if self.rank == 0:
            checkpoint.save(plan.job, plan.blueprint, self.network, self.optimisers)
            write_json(plan.job.output / "metrics.json", metrics | {"training_rows": plan.survey.rows})

    def _untrained(self) -> WideAndDeep | Dssm:
        network, survey = build(self.plan.blueprint), self.plan.survey
        for scorer in network.scorers():
            scorer.standardise(survey.moments)
        if isinstance(network, WideAndDeep):
            network.ranker.start_at_odds(survey.positives / (survey.rows - survey.positives))
        return network

    def _optimisers(self, base: checkpoint.Checkpoint | None) -> list[Optimizer]:
        recipe, tables = self.plan.recipe, self.network.tables()
        dense = [each for each in self.network.parameters() if not any(each is table for table in tables)]
        optimisers: list[Optimizer] = [Adam(dense, recipe.dense_lr)]
        if tables:
            optimisers.append(Adagrad(tables, recipe.sparse_lr))
        for optimiser, stored in zip(optimisers, base.optimisers if base else [], strict=False):
            # The moments carry over, and the learning rates are this job's.
            optimiser.load_state_dict(optimiser.state_dict() | {"state": stored["state"]})
        return optimisers

    def _epoch(self, epoch: int) -> float:
        recipe = self.plan.recipe
        tables = self.plan.dataset.training(recipe.batch_size, [recipe.seed, epoch], self.rank, self.world)
        total, rows, reported = 0.0, 0, time.monotonic()
        for batch, labels in self._batches(tables):
            loss = self._step((batch, labels))
            self.curves.add_batch(loss)
            total += loss * len(labels)
            rows += len(labels)
            if time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                done = rows * self.world / self.plan.survey.rows
                self._report(f"epoch {epoch}/{recipe.epochs}: {done:.0%}, loss {total / rows:.4f}")
                self._write_curves()
        return total / rows

    def _step(self, batch: Batch) -> float:
        precision = self.plan.recipe.precision
        with torch.autocast(self.device.type, precision, enabled=precision is not None):
            loss = self.network(*batch)
        self.scaler.scale(loss).backward()
        if self.world > 1:
            sharing.average_gradients(self.network)
        for optimiser in self.optimisers:
            self.scaler.step(optimiser)
            optimiser.zero_grad()
        self.scaler.update()
        return float(loss.item())

    def _batches(self, tables: Iterable[pa.Table]) -> Iterator[Batch]:
        dataset = self.plan.dataset
        for arrays in dataset.encoded(tables, self.plan.recipe.workers):
            tensors = {column: torch.from_numpy(array).to(self.device) for column, array in arrays.items()}
            yield tensors, tensors[dataset.label.column]

    def _write_curves(self) -> None:
        if self.rank == 0:
            self.curves.write()

    def _report(self, line: str) -> None:
        if self.rank == 0:
            print(line, flush=True)
