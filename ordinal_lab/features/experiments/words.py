"""The experiments in words: what data they ran on, and which strategy made fewer errors."""

from ordinal_core.data.generators import GENERATORS
from ordinal_core.errors import counted
from ordinal_lab.engine.page import Context
from ordinal_lab.features.experiments.page import Experiment, Row
from ordinal_lab.models.explain import Verdict
from ordinal_lab.state.scene import KERNEL
from ordinal_lab.text import joined


def data_in_words(context: Context, rows: list[Row]) -> str:
    """Name the data, its size, the model's settings and the number of draws. A setting that varies gives its range."""

    def span(key: str) -> str:
        low = min(row[key] for row in rows)
        high = max(row[key] for row in rows)
        return f"{low:,g}" if low == high else f"{low:,g} to {high:,g}"

    chosen = context[Experiment]
    facts = [f"{span('size')} objects", f"{span('n_ranks')} ranks"]
    if not chosen.is_on_scene:
        facts.append(f"noise {span('noise')}")
    facts.append(f"C = {span('C')}")
    if rows[0]["kernel"] != "linear":
        facts.append(f"{KERNEL.options()[rows[0]['kernel']]} kernel")
    data = f"Resamples of “{context.points.title}”" if chosen.is_on_scene else GENERATORS[chosen.generator].title
    seeds = counted(len({row["seed"] for row in rows}), "draw")
    return f"{data}: {', '.join(facts)}; {seeds} for each setting, from seed {chosen.first_seed}."


def errors_verdict(summary: list[Row], by: str) -> Verdict:
    """Say where each strategy has the smaller error, going by the 95% intervals."""

    def better(key: str) -> str:
        clauses = []
        for name, sign in (("TFM", -1), ("FFM", 1)):
            places = [f"{line[by]:g}" for line in summary if sign * line[key][0] > line[key][1]]
            if places:
                clauses.append(f"{name} at {by} {joined(places, 6)}")
        return "; ".join(clauses) or "no clear winner"

    reason = f"fewer wrong ranks: {better('tfm_wrong_extra')}. Fewer ranks off: {better('tfm_extra')}."
    return Verdict("neutral", "On new objects", reason)
