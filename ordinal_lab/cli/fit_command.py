"""`ordinal-lab fit`: read a table, train, and report."""

import json
import sys
from argparse import Namespace
from dataclasses import fields as dataclass_fields
from dataclasses import replace
from pathlib import Path
from typing import Any

from ordinal_core.arrays import Floats
from ordinal_core.data.dataset import Scaling, with_balanced_ranks
from ordinal_core.data.defaults import UnsuitableLabelError, default_label, other_labels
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
    """Fit a model to the table, write the files that were asked for, and print the report."""
    settings = Settings().updated(vars(options))
    prepared = _read(options)
    data = prepared.dataset
    standardize = not options.no_standardize
    is_tested = options.test or options.choose_C
    analysis = None
    if is_tested or options.predictions or options.model:  # probabilities need held-out scores
        plan = Plan(
            settings,
            standardize=standardize,
            balanced=options.balanced,
            choose_C=options.choose_C,
            intervals=options.test,
            references=references(prepared.encoders),
        )
        analysis = analyse(data, plan)
        trained = analysis.trained
        model = saved_model(trained, prepared.columns, analysis.calibration)
        if options.predictions:
            columns = training_predictions(trained, model, prepared.rows.table)
            _write(options.predictions, with_cells(columns, None), options.file)
        if options.model:
            _write(options.model, model.to_bytes(), options.file)
    else:
        if options.balanced:
            data = with_balanced_ranks(data)
        trained = train_strategy(data, Scaling.learn(data.features, standardize), settings)

    notices = _notices(prepared, trained, analysis)
    if trained.fit.rule.is_flat and options.json:
        notices.append(_verdict_sentence(trained))
    for notice in notices:
        print(notice, file=sys.stderr)
    _print_report(options, prepared, trained, analysis if is_tested else None)


def _notices(prepared: Prepared, trained: Trained, analysis: Analysis | None) -> list[str]:
    notices = [f"{each.text} (--{each.option})" if each.option else each.text for each in prepared.notices]
    if prepared.rows.n_dropped:
        notices.append(f"{prepared.rows.summary(20)}.")
    if analysis:
        notices += analysis.remarks
        if effect := findings.hidden_effect(analysis, prepared.encoders):
            notices.append(effect)
    elif trained.fit.certification_warning:
        notices.append(trained.fit.certification_warning)
    return notices


def _print_report(options: Namespace, prepared: Prepared, trained: Trained, analysis: Analysis | None) -> None:
    report = _report(prepared, trained)
    if options.json:
        if analysis:
            report |= _test_report(analysis)
        print(json.dumps(report, indent=2))
        return
    print(_aligned([findings.description_row(each) for each in prepared.columns]), end="\n\n")
    print(_in_words(report, trained, analysis.half_widths if analysis else None))
    if analysis:
        print(_test_in_words(analysis, options.balanced))


def _from_options(kind: Any, options: Namespace) -> Any:
    """Build the dataclass `kind` from the options that have the names of its fields."""
    names = [field.name for field in dataclass_fields(kind) if field.name in options]
    return kind(**{name: getattr(options, name) for name in names})


def _read(options: Namespace) -> Prepared:
    table = read_file(options.file, _from_options(ReadOptions, options))
    by_column: dict[str, dict[str, Any]] = {}
    for flag, key in (("kind", "kind"), ("unit", "unit"), ("order", "order"), ("missing_in", "missing")):
        for name, value in getattr(options, flag):
            choices = by_column.setdefault(table[name].name, {})
            choices[key] = split_list(value) if key in ("order", "missing") else value
    columns = tuple(ColumnChoice(name, **choices) for name, choices in by_column.items())
    try:
        return prepare(table, replace(_from_options(Selection, options), columns=columns))
    except UnknownOrderError as error:
        advice = f"{error.cause} List them from lowest to highest with --ranks, or name another --label."
    except TooManyRanksError as error:
        if error.can_bin:
            advice = f"{error.cause} Name another --label, or cut this one with --bins 5."
        else:
            advice = f"{error.cause} Name another --label."
    except UnsuitableLabelError as error:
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
    data = trained.data
    rule = trained.fit.rule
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
        "coef_plus_minus": None if analysis.half_widths is None else analysis.half_widths.tolist(),
    }


def _aligned(rows: list[dict[str, str]]) -> str:
    """Format the rows as a text table, leaving out the columns that are empty."""
    widths = {}
    for name in rows[0]:
        longest = max(len(row[name]) for row in rows)
        if longest:
            widths[name] = max(longest, len(name))
    header = {name: name for name in widths}
    lines = [header, *rows]
    return "\n".join("  ".join(line[name].ljust(width) for name, width in widths.items()).rstrip() for line in lines)


def _test_in_words(analysis: Analysis, is_balanced: bool) -> str:
    verdict = findings.summary(analysis, is_balanced)
    chosen = f"\nCross-validation chose C = {plain(analysis.trained.C)}." if analysis.by_C else ""
    title = f"Errors in {FOLDS}-fold cross-validation, with 95% intervals:"
    return f"{chosen}\n{title}\n{_aligned(findings.error_rows(analysis))}\n{verdict.headline}: {verdict.reason}"


def _verdict_sentence(trained: Trained) -> str:
    verdict = explain.detailed_verdict(trained)
    return f"{verdict.headline}: {verdict.reason}"


def _in_words(report: dict[str, Any], trained: Trained, half_widths: Floats | None) -> str:
    ranks = report["ranks"]
    verdict = _verdict_sentence(trained)
    if report["verdict"] == "disordered" and trained.is_linear and trained.scaling.offset(trained.rule):
        verdict += " (These h are measured from the mean row's score, unlike those below.)"
    lines = [
        f"{report['label']}: {' < '.join(ranks)}",
        f"{report['rows_used']:,} rows used, {report['rows_dropped']:,} dropped.",
        f"Objective {report['objective']:.4f}.",
        verdict,
    ]
    if trained.is_linear:
        lines.append("\nWeights, in the file's own units:")
        for i, (name, weight) in enumerate(zip(report["features"], report["coef"], strict=True)):
            interval = "" if half_widths is None else f" ± {half_widths[i]:<10.3g}"
            lines.append(f"{weight:>16.6g}{interval}  {name}")
        lines.append("\nThresholds, for those weights:")
    else:
        lines += ["\nA kernel model has no weights.", "\nThresholds:"]
    for i, threshold in enumerate(report["thresholds"]):
        lines.append(f"{threshold:>16.10g}  {ranks[i]} | {ranks[i + 1]}")
    return "\n".join(lines)
