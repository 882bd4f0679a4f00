"""`ordinal-lab fit`: read a table, train, and report."""

import json
import sys
from argparse import Namespace
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordinal_core.data.dataset import Scaling, with_balanced_ranks
from ordinal_core.data.defaults import UnfitLabelError, default_label, other_labels
from ordinal_core.data.label import TooManyRanksError, UnknownOrderError
from ordinal_core.data.selection import Prepared, Selection, prepare
from ordinal_core.data.table.options import ColumnChoice, ReadOptions
from ordinal_core.data.table.read import read_file
from ordinal_core.errors import InputError, quoted
from ordinal_lab.models import explain, findings
from ordinal_lab.models.evaluation import FOLDS, Analysis, Plan, analyse, references
from ordinal_lab.models.methods import train_strategy
from ordinal_lab.models.saving import saved_model, training_predictions, with_cells
from ordinal_lab.models.trained import Trained
from ordinal_lab.state.scene import Settings
from ordinal_lab.text import plain, split_list


def fit(options: Namespace) -> None:
    settings, prepared, analysis = Settings().updated(vars(options)), _read(options), None
    data, standardize, is_tested = prepared.dataset, not options.no_standardize, options.test or options.choose_C
    if is_tested or options.predictions or options.model:  # probabilities need held-out scores
        how = standardize, options.balanced, options.choose_C, False, options.test, references(prepared.encoders)
        analysis = analyse(data, Plan(settings, *how))
        trained = analysis.trained
        model = saved_model(trained, prepared.columns, analysis.calibration)
        if options.predictions:
            columns = training_predictions(trained, model, prepared.rows.table)
            _write(options.predictions, with_cells(columns, None), options.file)
        if options.model:
            _write(options.model, model.to_bytes(), options.file)
    else:
        data = with_balanced_ranks(data) if options.balanced else data
        trained = train_strategy(data, Scaling.learn(data.features, standardize), settings)

    notices = [notice.text + (f" (--{notice.option})" if notice.option else "") for notice in prepared.notices]
    notices += [f"{prepared.rows.summary(20)}."] if prepared.rows.n_dropped else []
    notices += (
        analysis.remarks
        if analysis
        else [trained.fit.certification_warning]
        if trained.fit.certification_warning
        else []
    )
    if analysis and (effect := findings.hidden_effect(analysis, prepared.encoders)):
        notices.append(effect)
    notices += [_verdict_sentence(trained)] if trained.fit.rule.is_flat and options.json else []
    for notice in notices:
        print(notice, file=sys.stderr)
    report, analysis = _report(prepared, trained), analysis if is_tested else None
    if options.json:
        print(json.dumps(report | (_test_report(analysis) if analysis else {}), indent=2))
    else:
        print(_aligned([findings.description_row(each) for each in prepared.columns]), end="\n\n")
        print(_in_words(report, trained, analysis and analysis.reach))
        if analysis:
            print(_test_in_words(analysis, options.balanced))


def _read(options: Namespace) -> Prepared:
    def chosen(kind: Any) -> Any:
        return kind(
            **{field.name: getattr(options, field.name) for field in dataclass_fields(kind) if field.name in options}
        )

    table = read_file(options.file, chosen(ReadOptions))
    given: dict[str, dict[str, Any]] = {}
    for flag, key in (("kind", "kind"), ("unit", "unit"), ("order", "order"), ("missing_in", "missing")):
        for name, value in getattr(options, flag):
            given.setdefault(table[name].name, {})[key] = split_list(value) if key in ("order", "missing") else value
    columns = tuple(ColumnChoice(name, **parts) for name, parts in given.items())
    try:
        return prepare(table, replace(chosen(Selection), columns=columns))
    except UnknownOrderError as error:
        advice = f"{error.cause} List them from lowest to highest with --ranks, or name another --label."
    except TooManyRanksError as error:
        advice = f"{error.cause} Name another --label{', or cut this one with --bins 5' * error.can_bin}."
    except UnfitLabelError as error:
        advice = f"{error.cause} Name the label with --label."
    raise InputError(advice + other_labels(table, table[options.label or default_label(table)].name))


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
        "columns": [
            {"name": each.name, "role": each.role, "kind": each.kind, "unit": each.unit, "missing": each.missing}
            | {"order": each.levels if each.kind == "ordered" or each.role == "label" else []}
            for each in prepared.columns
        ],
    }


def _test_report(analysis: Analysis) -> dict[str, Any]:
    measures = "mean_absolute", "per_rank", "accuracy"
    return {
        "C": analysis.trained.C,
        "held_out": {
            name: {measure: vars(getattr(errors, measure)) for measure in measures}
            for name, errors in analysis.errors.items()
        },
        "gain": vars(analysis.gain),
        "beats_guessing": analysis.gain.low > 0,
        "coef_plus_minus": None if analysis.reach is None else analysis.reach.tolist(),
    }


def _aligned(rows: list[dict[str, str]]) -> str:
    """Without the columns that are empty."""
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0] if any(r[name] for r in rows)}
    lines = [dict(zip(widths, widths, strict=True)), *rows]
    return "\n".join("  ".join(line[name].ljust(width) for name, width in widths.items()).rstrip() for line in lines)


def _test_in_words(analysis: Analysis, is_balanced: bool) -> str:
    verdict = findings.summary(analysis, is_balanced)
    chosen = f"\nCross-validation chose C = {plain(analysis.trained.C)}." * bool(analysis.by_C)
    title = f"Errors in {FOLDS}-fold cross-validation, with 95% intervals:"
    return f"{chosen}\n{title}\n{_aligned(findings.error_rows(analysis))}\n{verdict.headline}: {verdict.reason}"


def _verdict_sentence(trained: Trained) -> str:
    verdict = explain.verdict(trained)
    return f"{verdict.headline}: {verdict.reason}"


def _in_words(report: dict[str, Any], trained: Trained, reach: Any) -> str:
    intervals = [""] * len(report["features"]) if reach is None else [f" ± {each:<10.3g}" for each in reach]
    ranks, is_shifted = report["ranks"], trained.is_linear and trained.scaling.offset(trained.rule)
    shift = " (These h are measured from the mean row's score, unlike those below.)"
    return "\n".join(
        [
            f"{report['label']}: {' < '.join(ranks)}",
            f"{report['rows_used']:,} rows used, {report['rows_dropped']:,} dropped.",
            f"Objective {report['objective']:.4f}.",
            _verdict_sentence(trained) + shift * bool(is_shifted and report["verdict"] == "disordered"),
            "\nWeights, in the file's own units:" if trained.is_linear else "\nA kernel model has no weights.",
            *(
                f"{weight:>16.6g}{interval}  {name}"
                for name, weight, interval in zip(report["features"], report["coef"] or (), intervals, strict=False)
            ),
            "\nThresholds, for those weights:" if trained.is_linear else "\nThresholds:",
            *(f"{h:>16.10g}  {ranks[i]} | {ranks[i + 1]}" for i, h in enumerate(report["thresholds"])),
        ]
    )
