"""`ordinal-lab fit`: read a table, train, and report."""

import json
import sys
from argparse import Namespace
from dataclasses import fields as dataclass_fields
from pathlib import Path
from typing import Any

from ordinal_core.data.dataset import Scaling, with_balanced_ranks
from ordinal_core.data.label import TooManyRanksError, UnknownOrderError
from ordinal_core.data.selection import Prepared, Selection, prepare
from ordinal_core.data.table.options import ReadOptions
from ordinal_core.data.table.read import file_bytes, read_table
from ordinal_core.errors import InputError, quoted
from ordinal_lab.engine import explain
from ordinal_lab.engine.methods import train_strategy
from ordinal_lab.engine.saving import predictions_csv, saved_model
from ordinal_lab.engine.trained import Trained
from ordinal_lab.state.scene import Settings


def fit(options: Namespace) -> None:
    settings = Settings().updated(vars(options))
    prepared = _read(options)
    data = with_balanced_ranks(prepared.dataset) if options.balanced else prepared.dataset
    trained = train_strategy(data, Scaling.learn(data.features, not options.no_standardize), settings)
    if options.predictions:
        _write(options.predictions, predictions_csv(trained), options.file)
    if options.model:
        _write(options.model, saved_model(trained, prepared.encoders).to_bytes(), options.file)

    notices = [notice.text + (f" (--{notice.option})" if notice.option else "") for notice in prepared.notices]
    notices += [f"{prepared.rows.summary(20)}."] if prepared.rows.n_dropped else []
    notices += [trained.fit.doubt] if trained.fit.doubt else []
    notices += [_verdict_sentence(trained)] if trained.fit.rule.is_flat and options.json else []
    for notice in notices:
        print(notice, file=sys.stderr)
    report = _report(prepared, trained)
    print(json.dumps(report, indent=2) if options.json else _in_words(report, trained))


def _read(options: Namespace) -> Prepared:
    def chosen(kind: Any) -> Any:
        return kind(
            **{field.name: getattr(options, field.name) for field in dataclass_fields(kind) if field.name in options}
        )

    try:
        return prepare(read_table(file_bytes(options.file), chosen(ReadOptions)), chosen(Selection))
    except UnknownOrderError as error:
        raise InputError(
            f"{error.cause} List them from lowest to highest with --ranks, or name another --label."
        ) from None
    except TooManyRanksError as error:
        raise InputError(
            f"{error.cause} Name another --label{', or cut this one with --bins 5' * error.can_bin}."
        ) from None


def _write(path: str, content: bytes, source: str) -> None:
    try:
        if Path(path).exists() and Path(path).samefile(source):
            raise InputError(f"{quoted(path, 200)} is the table being read. Name another file to write.")
        Path(path).write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path, 200)}: {error.strerror}. Name another file.") from None


def _report(prepared: Prepared, trained: Trained) -> dict[str, Any]:
    data, rule = trained.data, trained.fit.rule
    return {
        "rows_used": len(data),
        "rows_dropped": prepared.rows.n_dropped,
        "features": list(data.feature_names),
        "label": data.label,
        "ranks": list(data.rank_names),
        "strategy_used": trained.fit.strategy_used,
        "verdict": trained.fit.diagnosis.verdict if trained.fit.diagnosis else None,
        "objective": trained.fit.objective,
        "coef": trained.scaling.in_own_units(rule).direction.tolist() if trained.is_linear else None,
        "thresholds": (rule.thresholds + trained.scaling.offset(rule)).tolist(),
    }


def _verdict_sentence(trained: Trained) -> str:
    verdict = explain.verdict(trained)
    return f"{verdict.headline}: {verdict.reason}"


def _in_words(report: dict[str, Any], trained: Trained) -> str:
    ranks = report["ranks"]
    return "\n".join(
        [
            f"{report['label']}: {' < '.join(ranks)}",
            f"{report['rows_used']:,} rows used, {report['rows_dropped']:,} dropped.",
            f"Objective {report['objective']:.4f}.",
            _verdict_sentence(trained),
            "\nWeights, in the file's own units:" if trained.is_linear else "\nA kernel model has no weights.",
            *(
                f"{weight:>16.6g}  {name}"
                for name, weight in zip(report["features"], report["coef"] or (), strict=False)
            ),
            "\nThresholds:",
            *(f"{h:>16.10g}  {ranks[i]} | {ranks[i + 1]}" for i, h in enumerate(report["thresholds"])),
        ]
    )
