import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pytest
import shop
import sqlrec_tzrec
from sqlrec_tzrec.__main__ import run
from sqlrec_tzrec.job import BadInput
from sqlrec_tzrec.validation import auc

CLICKS = shop.clicks()
RANKER = "wide_and_deep"


def replaced(column: str, values: Any) -> pa.Table:
    return CLICKS.set_column(CLICKS.column_names.index(column), column, pa.array(values))


def start(config: Path, **variables: str) -> subprocess.Popen[str]:
    path = {"PYTHONPATH": str(Path(sqlrec_tzrec.__file__).parents[1])}
    command = [sys.executable, "-B", "-m", "sqlrec_tzrec", "train", str(config)]
    return subprocess.Popen(command, env={**os.environ, **path, **variables}, stderr=subprocess.PIPE, text=True)


def test_wide_and_deep_learns_which_user_likes_which_item(tmp_path: Path, capsys: pytest.CaptureFixture[str]) -> None:
    metrics = shop.train(tmp_path / "c", RANKER, CLICKS)

    assert metrics["auc"] > 0.95
    assert 3500 < metrics["training_rows"] < 3700
    assert f"epoch 4/4: loss {metrics['loss']:.4f}, validation_loss" in capsys.readouterr().out
    curves = json.loads((tmp_path / "c" / "curves" / "curves.json").read_text())
    losses, areas = curves["series"]["training loss"], curves["series"]["validation auc"]
    assert len(losses) == len(areas) == len(curves["steps"]) > 4
    assert losses[-1] < losses[0]
    assert len([each for each in areas if each is not None]) == 4
    assert areas[-1] == metrics["auc"]


def test_a_declared_label_is_no_feature(tmp_path: Path) -> None:
    metrics = shop.train(tmp_path / "c", RANKER, CLICKS, columns={"age": "FLOAT", "CLICKED": "INTEGER"})

    assert 0.4 < metrics["auc"] < 0.6


def test_an_untrained_ranker_predicts_the_rate_of_a_rare_label(tmp_path: Path) -> None:
    table = pa.table({"x": [1.0] * 2000, "clicked": [row % 20 == 0 for row in range(2000)]})
    options = {"num_epochs": "1", "dense_lr": "0", "validation_fraction": "0"}

    shop.train(tmp_path / "c", RANKER, table, columns={"x": "DOUBLE"}, options=options)

    assert float(shop.predict(tmp_path / "c", 0, [{"x": 1.0}])[0]) == pytest.approx(0.05, abs=0.001)


def test_null_is_learned_apart_from_zero_and_from_the_mean(tmp_path: Path) -> None:
    cells = [None, 0, -1, 1] * 500
    table = pa.table({"x": cells, "clicked": [cell is None for cell in cells]})
    for sql_type in ["DOUBLE", "BIGINT"]:
        shop.train(tmp_path / sql_type, RANKER, table, columns={"x": sql_type}, options={"num_epochs": "10"})

        null, zero = shop.predict(tmp_path / sql_type, 0, [{"x": None}, {"x": 0}])
        assert null > 0.9 and zero < 0.5


def test_dssm_puts_a_user_near_the_items_of_their_taste(tmp_path: Path) -> None:
    options = {"user_features": "", "item_features": "item_id", "num_epochs": "10", "batch_size": "64"}
    columns = {"user_id": "BIGINT", "item_id": "INTEGER"}

    metrics = shop.train(tmp_path / "c", "dssm", CLICKS, columns=columns, options=options)

    users = shop.predict(tmp_path / "c", 0, [{"user_id": user << 40} for user in range(shop.TASTES)])
    items = shop.predict(tmp_path / "c", 1, [{"item_id": item} for item in range(40)])
    nearest = (users @ items.T).topk(5).indices % shop.TASTES
    assert nearest.tolist() == [[taste] * 5 for taste in range(shop.TASTES)]
    assert metrics["recall@5"] > 0.9 and 0.1 < metrics["recall@1"] < 0.4


@pytest.mark.parametrize("precision", ["BF16", "fp16"])
def test_mixed_precision_learns_too(tmp_path: Path, precision: str) -> None:
    assert shop.train(tmp_path / "c", RANKER, CLICKS, options={"mixed_precision": precision})["auc"] > 0.95


def test_training_continues_from_a_base_at_the_new_learning_rates(tmp_path: Path) -> None:
    first = shop.train(tmp_path / "base", RANKER, CLICKS, options={"num_epochs": "1"})
    frozen = {"num_epochs": "1", "sparse_lr": "0", "dense_lr": "0"}

    same = shop.train(tmp_path / "same", RANKER, CLICKS, options=frozen, base=tmp_path / "base")
    better = shop.train(tmp_path / "better", RANKER, CLICKS, options={"num_epochs": "1"}, base=tmp_path / "base")

    assert same["validation_loss"] == first["validation_loss"] > better["validation_loss"]


def test_a_base_must_be_whole_and_of_the_same_shape(tmp_path: Path) -> None:
    base = tmp_path / "base"
    shop.train(base, RANKER, CLICKS, options={"num_epochs": "1"})
    (base / "model.pt").write_bytes((base / "model.pt").read_bytes()[:5000])

    with pytest.raises(BadInput, match="other features or layers"):
        shop.train(tmp_path / "wider", RANKER, CLICKS, options={"hidden_units": "64"}, base=base)
    with pytest.raises(BadInput, match="model.pt is damaged"):
        run("export", shop.configure(tmp_path / "export", RANKER, base=base))


def test_processes_on_one_machine_share_the_work(tmp_path: Path) -> None:
    options = {"nproc_per_node": "2", "batch_size": "128", "num_epochs": "2"}
    alone = shop.train(tmp_path / "one", RANKER, CLICKS, options={"batch_size": "256", "num_epochs": "2"})

    shared = shop.train(tmp_path / "two", RANKER, CLICKS, options=options)

    assert shared["validation_loss"] == pytest.approx(alone["validation_loss"], rel=0.02)


def test_processes_learn_the_same_when_some_batches_have_only_empty_arrays(tmp_path: Path) -> None:
    data = replaced("seen", [[1, 2] if row % 300 == 0 else [] for row in range(len(CLICKS))])
    alone = shop.train(tmp_path / "one", RANKER, data, options={"batch_size": "256", "num_epochs": "2"})

    shared = shop.train(
        tmp_path / "two", RANKER, data, options={"nproc_per_node": "2", "batch_size": "128", "num_epochs": "2"}
    )

    assert shared["validation_loss"] == pytest.approx(alone["validation_loss"], rel=0.02)


def test_nodes_meet_at_the_master_and_only_the_first_writes(tmp_path: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = {"nnodes": "2", "master_port": str(free.getsockname()[1]), "batch_size": "64"}
    options |= {"user_features": "user_id", "item_features": "item_id"}
    data = [shop.parquet(tmp_path / "clicks.parquet", CLICKS)]
    loopback = {"MASTER_ADDR": "127.0.0.1", "GLOO_SOCKET_IFNAME": socket.if_indextoname(1)}

    nodes = [
        start(shop.configure(tmp_path / rank, "dssm", options=options, data=data), NODE_RANK=rank, **loopback)
        for rank in "01"
    ]

    for node in nodes:
        errors = node.communicate(timeout=600)[1]
        assert node.returncode == 0, errors
    assert shop.metrics(tmp_path / "0")["recall@5"] > 0.8
    assert list((tmp_path / "1").iterdir()) == []


@pytest.mark.parametrize(
    ("table", "settings", "cause"),
    [
        (CLICKS[:0], {}, "the training table is empty"),
        (CLICKS, {"options": {"label_columns": ""}}, "needs the option `label_columns`"),
        (CLICKS.drop_columns("clicked"), {}, "no label column `clicked`"),
        (CLICKS.drop_columns("city"), {}, "no feature column `city`"),
        (replaced("clicked", [1] * 4000), {}, "label `clicked` is constant"),
        (replaced("clicked", [0, 1, 5, 1] * 1000), {}, "has the value 5: expected 0 or 1"),
        (replaced("clicked", [0, 1, None, 1] * 1000), {}, "WHERE clicked IS NOT NULL"),
        (replaced("price", ["cheap"] * 4000), {}, "column `price` is string in the training data"),
        (replaced("item_id", [1.5] * 4000), {}, "column `item_id` is double in the training data"),
        (replaced("tags", ["new"] * 4000), {}, "is not an array of text"),
        (CLICKS, {"columns": {"tags": "MAP<VARCHAR, INTEGER>"}}, "and is not MAP<VARCHAR, INTEGER>"),
        (CLICKS, {"columns": {"tags": "ROW<`a` INTEGER>"}}, "is not a row"),
        (CLICKS, {"columns": {"tags": "MAP<VARCHAR>"}}, "feature `tags` is MAP<VARCHAR>, which is no type"),
        (CLICKS, {"columns": {"clicked": "INTEGER"}}, "declares no feature column"),
        (CLICKS, {"options": {"batch_size": "0"}}, "option `batch_size` is '0'"),
        (CLICKS, {"options": {"dense_lr": "fast"}}, "option `dense_lr` is 'fast'"),
        (CLICKS, {"options": {"hidden_units": "8;4"}}, "option `hidden_units` is '8;4'"),
        (CLICKS, {"options": {"mixed_precision": "INT8"}}, "expected BF16, FP16 or off"),
        (CLICKS, {"options": {"dense_lr": "1e30", "num_epochs": "1"}}, "training diverged in epoch 1"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(
    tmp_path: Path, table: pa.Table, settings: dict[str, Any], cause: str
) -> None:
    with pytest.raises(BadInput, match=cause):
        shop.train(tmp_path / "c", RANKER, table, **settings)

    assert list((tmp_path / "c").iterdir()) == []


def test_dssm_needs_positive_rows_and_no_others(tmp_path: Path) -> None:
    with pytest.raises(BadInput, match="above 0, and 0 have one"):
        shop.train(tmp_path / "none", "dssm", replaced("clicked", [0] * 4000))

    assert shop.train(tmp_path / "all", "dssm", replaced("clicked", [1] * 4000)[:50])["training_rows"] == 50


def test_a_failed_job_ends_with_one_line_that_names_the_cause(tmp_path: Path) -> None:
    job = start(tmp_path / "missing.config")

    errors = job.communicate(timeout=600)[1]

    assert job.returncode == 1
    assert errors.count("\n") == 1 and "missing.config" in errors


def test_auc_counts_a_tie_as_a_half() -> None:
    scores = np.array([0.1, 0.5, 0.5, 0.9], np.float32)

    assert auc(scores, np.array([False, False, True, True])) == 3.5 / 4
