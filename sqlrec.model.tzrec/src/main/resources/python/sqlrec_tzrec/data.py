"""Streams training rows from Parquet files. Memory does not grow with the table."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from sqlrec_tzrec.encoding import canonical, encode
from sqlrec_tzrec.job import DSSM, BadInput, Job
from sqlrec_tzrec.schema import Feature

READ_ROWS = 65_536
SHUFFLE_ROWS = 4 * READ_ROWS
MOST_HELD_OUT = 200_000
FEWEST_ROWS_TO_HOLD_OUT = 100

Arrays = dict[str, NDArray[Any]]
Moments = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class RowGroup:
    file: Path
    index: int
    rows: int


@dataclass(frozen=True)
class Survey:
    """What a first pass finds: the rows that count, those above 0, and each dense feature's mean and deviation."""

    rows: int
    positives: int
    moments: Moments


class Dataset:
    """The rows of a job. For DSSM those are the positive ones, since its negatives come from the batch."""

    def __init__(self, job: Job, features: list[Feature]) -> None:
        labels = job.options.names("label_columns")
        if not labels:
            raise BadInput("training needs the option `label_columns`")
        self.label = Feature(labels[0], "number", array=False)
        self.features = features
        self.positives_only = job.type == DSSM
        self.groups = [group for file in _files(job.data) for group in self._groups(file)]
        rows = sum(group.rows for group in self.groups)
        if rows == 0:
            raise BadInput("the training table is empty")
        share = job.options.number("validation_fraction", 0.1, below=1)
        self.held_out_share = min(share, MOST_HELD_OUT / rows) if rows >= FEWEST_ROWS_TO_HOLD_OUT else 0.0

    def survey(self) -> Survey:
        dense = [feature for feature in self.features if feature.kind == "number"]
        sums = {feature.column: _Spread() for feature in dense}
        rows = positives = 0
        for table in self._read(range(len(self.groups)), dense, held_out=False):
            rows += len(table)
            positives += int((table[self.label.column].to_numpy() > 0).sum())
            for column, spread in sums.items():
                spread.add(table[column].to_numpy())
        if self.positives_only and rows < 2:
            raise BadInput(f"dssm learns from rows whose label `{self.label.column}` is above 0, and {rows} have one")
        if not self.positives_only and positives in (0, rows):
            raise BadInput(f"label `{self.label.column}` is constant in the training rows: it needs both 0 and 1")
        return Survey(rows, positives, {column: spread.moments() for column, spread in sums.items()})

    def training(self, batch_size: int, seed: list[int], rank: int, world: int) -> Iterator[pa.Table]:
        """Every process walks the same order and takes its share of each step, so all take as many steps."""
        random = np.random.default_rng(seed)
        tables = self._read(random.permutation(len(self.groups)).tolist(), self.features, held_out=False)
        shuffled = (window.take(random.permutation(len(window))) for window in _regroup(tables, SHUFFLE_ROWS))
        for step in _regroup(shuffled, batch_size * world):
            if len(step) >= world:
                yield step[len(step) * rank // world : len(step) * (rank + 1) // world]

    def validation(self, batch_size: int) -> Iterator[pa.Table]:
        if self.held_out_share:
            yield from _regroup(self._read(range(len(self.groups)), self.features, held_out=True), batch_size)

    def encoded(self, tables: Iterable[pa.Table], workers: int) -> Iterator[Arrays]:
        """Encodes batches in order, on threads that stay a few batches ahead of the reader."""
        with ThreadPoolExecutor(max(1, workers)) as pool:
            ahead: deque[Future[Arrays]] = deque()
            for table in tables:
                ahead.append(pool.submit(self._encode, table))
                if len(ahead) > workers:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()

    def _encode(self, table: pa.Table) -> Arrays:
        return {each.column: encode(table[each.column].combine_chunks(), each) for each in [*self.features, self.label]}

    def _groups(self, file: Path) -> list[RowGroup]:
        try:
            with pq.ParquetFile(file) as parquet:
                for feature in [self.label, *self.features]:
                    self._name_in(parquet, feature)
                return [
                    RowGroup(file, i, parquet.metadata.row_group(i).num_rows) for i in range(parquet.num_row_groups)
                ]
        except (pa.ArrowException, OSError) as failure:
            raise BadInput(f"cannot read {file} as Parquet: {failure}") from failure

    def _name_in(self, parquet: pq.ParquetFile, feature: Feature) -> str:
        names: list[str] = parquet.schema_arrow.names
        for name in names:
            if name.lower() == feature.column.lower():
                return name
        role = "label" if feature is self.label else "feature"
        raise BadInput(f"the training data has no {role} column `{feature.column}`; it has {', '.join(names)}")

    def _read(self, order: Iterable[int], features: list[Feature], held_out: bool) -> Iterator[pa.Table]:
        for position in order:
            # Seeded by its place alone, so that a row is on the same side in every pass.
            random = np.random.default_rng(position)
            for table in self._read_group(self.groups[position], [*features, self.label]):
                labels = self._checked_labels(table)
                kept = (random.random(len(table)) < self.held_out_share) == held_out
                yield table.filter(kept & (labels > 0) if self.positives_only else kept)

    def _read_group(self, group: RowGroup, features: list[Feature]) -> Iterator[pa.Table]:
        try:
            with pq.ParquetFile(group.file) as parquet:
                names = {self._name_in(parquet, feature): feature for feature in features}
                for batch in parquet.iter_batches(READ_ROWS, [group.index], list(names)):
                    yield pa.table({each.column: canonical(batch[name], each) for name, each in names.items()})
        except (pa.ArrowException, OSError) as failure:
            raise BadInput(f"cannot read {group.file} as Parquet: {failure}") from failure

    def _checked_labels(self, table: pa.Table) -> NDArray[np.float32]:
        name = self.label.column
        labels: NDArray[np.float32] = table[name].to_numpy()
        if np.isnan(labels).any():
            raise BadInput(f"label `{name}` is NULL in some rows: leave them out with WHERE {name} IS NOT NULL")
        if not self.positives_only and len(odd := labels[(labels != 0) & (labels != 1)]):
            raise BadInput(f"label `{name}` has the value {odd[0]:g}: expected 0 or 1")
        return labels


class _Spread:
    """Mean and deviation, summed around the first value so that large numbers keep their digits."""

    def __init__(self) -> None:
        self.origin = self.sum = self.squares = 0.0
        self.count = 0

    def add(self, column: NDArray[np.float32]) -> None:
        values = column[np.isfinite(column)].astype(np.float64)
        if self.count == 0 and len(values):
            self.origin = float(values[0])
        self.count += len(values)
        self.sum += float((values - self.origin).sum())
        self.squares += float(np.square(values - self.origin).sum())

    def moments(self) -> tuple[float, float]:
        count = max(1, self.count)
        variance = self.squares / count - (self.sum / count) ** 2
        return self.origin + self.sum / count, variance**0.5 if variance > 1e-60 else 1.0


def _files(entries: list[Path]) -> Iterator[Path]:
    for entry in entries:
        if not entry.is_dir():
            yield entry
            continue
        # Hadoop's writers give their markers and unfinished files such names.
        for file in sorted(entry.rglob("*")):
            if file.is_file() and not any(part.startswith((".", "_")) for part in file.relative_to(entry).parts):
                yield file


def _regroup(tables: Iterable[pa.Table], rows: int) -> Iterator[pa.Table]:
    """The same rows, in tables of `rows` each but for the last."""
    waiting: pa.Table | None = None
    for table in tables:
        waiting = table if waiting is None else pa.concat_tables([waiting, table])
        while len(waiting) >= rows:
            yield waiting[:rows]
            waiting = waiting[rows:]
    if waiting is not None and len(waiting):
        yield waiting
