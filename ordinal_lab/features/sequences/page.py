"""The sequences page: its settings, its events and its training jobs.

The training code imports slow libraries, so it is loaded only when it is needed.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ordinal_core.errors import InputError, listed
from ordinal_lab.engine.page import Context, Event, Page, Query, or_none
from ordinal_lab.engine.tasks import PendingError, Task
from ordinal_lab.features.tables import uploads
from ordinal_lab.state import fields
from ordinal_lab.state.fields import Attachment, Choice, Maybe, Number, Several, Switch, Text
from ordinal_lab.state.files import File, Files
from ordinal_lab.state.link import notices_of
from ordinal_lab.state.parts import Part, State, link_names, setting
from ordinal_lab.state.scene import C_LABEL

if TYPE_CHECKING:
    from ordinal_lab.features.sequences.baselines import Baseline
    from ordinal_lab.features.sequences.run import Run, TaggingData

OPENING = "We compared a sparse kernel machine with logistic regression."
LONGEST_SENTENCE = 600
C_STEPS = (1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000)
_CAPTIONS = {
    "hamming": "In training, a sentence's true tags must outscore any other labelling by 1 for each tag that differs.",
    "unit": "In training, a sentence's true tags must outscore every other labelling by 1, however wrong that one is.",
}


@dataclass(frozen=True)
class Tagging(Part):
    """The sentence to tag, and the SVM's settings.

    `asked` is the token and tag that the user clicked. `examples` counts the held-out sentences shown so far.
    """

    sentence: str = setting(OPENING, Text(LONGEST_SENTENCE), "Sentence", fit=True)
    margin: str = setting(
        "hamming",
        Choice({"hamming": "Hamming", "unit": "Always 1"}),
        "Margin",
        fit=True,
        always=True,
        captions=_CAPTIONS,
    )
    C: float = setting(
        100.0,
        Number(fields.C.low, fields.C.high, steps=C_STEPS),
        C_LABEL,
        name="chain_C",
        fit=True,
        always=True,
        help="C multiplies the mean slack of the sentences, so a new corpus starts with a C that suits its size.",
    )
    asked: tuple[int, int] | None = setting(None, Maybe(Several(fields.INDEX, 2)), linked=False)
    examples: int = setting(0, fields.INDEX, linked=False)


class _Shelved(fields.Field):
    """The field type of a setting that holds a `Tagging`."""

    def save(self, value: Tagging, files: Files) -> object:
        return value.save(files)

    def load(self, name: str, saved: object, files: Files) -> Tagging:
        return Tagging.load(saved, files)


@dataclass(frozen=True)
class Corpora(Part):
    """The uploaded corpora. `shelved` holds the settings of the corpus that is not shown, built-in or uploaded."""

    uploading: bool = setting(False, Switch(), fit=True, linked=False)
    train: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)
    test: File | None = setting(None, Maybe(Attachment()), fit=True, linked=False)
    shelved: Tagging = setting(Tagging(), _Shelved(), fit=True, linked=False)

    @property
    def is_own(self) -> bool:
        """Whether the uploaded corpus is in use."""
        return self.uploading and self.train is not None


def default_C(n_sentences: int) -> float:
    """Return the slider step nearest half the corpus's size, but at least 10.

    C multiplies the mean slack, so it must grow with the corpus.
    """
    return float(min(C_STEPS[2:], key=lambda C: max(2 * C / n_sentences, n_sentences / (2 * C))))


def tagging_data_of(context: Context, corpora: Corpora | None = None) -> "TaggingData":
    """Return the training and test sentences with their features."""
    from ordinal_lab.features.sequences.run import read_tagging_data

    corpora = corpora or context[Corpora]
    files = (corpora.train, corpora.test) if corpora.is_own else (None, None)
    size = sum(len(file.content) for file in files if file)
    return context.result(
        Task(read_tagging_data, files, "Reading the sentences", 3e-6 * size, 200 * size, cache_size=3)
    )


def _training_set_key(corpora: Corpora) -> tuple[File | None, bool] | None:
    """Identify the training sentences for a cache key. It omits the test file, so changing that trains nothing."""
    return (corpora.train, corpora.test is None) if corpora.is_own else None


def _train(_sentences: object, C: float, margin: str, data: "TaggingData", **progress: Any) -> "Run":
    from ordinal_lab.features.sequences.run import train

    return train(data, C, margin, **progress)


def run_of(context: Context) -> "Run":
    """Return the finished training run, or its latest round while it is still running."""
    tagging = context[Tagging]
    sentences = _training_set_key(context[Corpora])
    data = tagging_data_of(context)
    cost = 0.5 + 2e-4 * len(data.true_tags), 5_000 * len(data.true_tags)
    task = Task(
        _train,
        (sentences, tagging.C, tagging.margin),
        "Training the tagger",
        *cost,
        reports=True,
        resumes=True,
        keywords={"data": data},
    )
    try:
        return context.result(task)
    except PendingError:
        run: Run | None = context.results.partial(task)
        if run is None:
            raise
        return run


def _train_baseline(_sentences: object, key: str, data: "TaggingData") -> "Baseline":
    from ordinal_lab.features.sequences.baselines import train_baseline

    return train_baseline(data, key)


def baseline_of(context: Context, key: str) -> "Baseline":
    """Return the trained baseline whose key in `BASELINES` is `key`."""
    data = tagging_data_of(context)
    title = f"Training the {key.upper()}"
    seconds_per_token = 5e-4 if key == "crf" else 3e-6
    seconds = seconds_per_token * len(data.true_tags)
    memory = 5_000 * len(data.true_tags)
    arguments = _training_set_key(context[Corpora]), key
    return context.result(
        Task(_train_baseline, arguments, title, seconds, memory, cache_size=4, keywords={"data": data})
    )


def _tag_held_out(baseline: "Baseline", data: "TaggingData") -> list[list[str]]:
    return baseline.tag(data.test.words)


def held_out_tags(context: Context, key: str) -> list[list[str]]:
    """Return a baseline's tags for the test sentences."""
    data = tagging_data_of(context)
    seconds = 3e-5 * sum(map(len, data.test.words))
    arguments = baseline_of(context, key), data
    return context.result(Task(_tag_held_out, arguments, "Testing a baseline", seconds, cache_size=4))


def _needs(context: Context) -> None:
    from ordinal_lab.features.sequences.baselines import BASELINES

    run_of(context)
    for key in BASELINES:
        or_none(held_out_tags, context, key)


def _with_corpora(context: Context, corpora: Corpora) -> State:
    """Store the corpora. If that switches between the built-in corpus and the upload, swap their settings too."""
    if corpora.is_own == context[Corpora].is_own:
        return context.state.put(corpora)
    return context.state.put(replace(corpora, shelved=context[Tagging]), corpora.shelved)


def _checked(context: Context, corpora: Corpora, file: File) -> "TaggingData":
    try:
        return tagging_data_of(context, corpora)
    except InputError as error:
        raise uploads.not_opened(file, error) from None


def _open_training(context: Context, event: Event) -> State:
    """Open or remove the training file. Either way the test file is removed."""
    file = None if event["value"] is None else uploads.file_of(event)
    corpora = replace(context[Corpora], uploading=True, train=file, test=None)
    if file is None:
        return _with_corpora(context, corpora)
    data = _checked(context, corpora, file)
    if old := context[Corpora].train:
        context.notices.append(uploads.replaced(old.name, file.name))
    examples = zip(data.examples.words, data.examples.tags, strict=True)
    # Start with a sentence that has a term and about 11 words.
    words, _ = min(examples, key=lambda pair: (set(pair[1]) == {"O"}, abs(len(pair[0]) - 11)))
    first = Tagging(" ".join(words)[:LONGEST_SENTENCE], context[Tagging].margin, default_C(len(data.training)))
    return _with_corpora(context, corpora).put(first)


def _open_test(context: Context, event: Event) -> State:
    corpora = replace(context[Corpora], test=None if event["value"] is None else uploads.file_of(event))
    if corpora.test:
        data = _checked(context, corpora, corpora.test)
        terms = [tag for tag in data.tags if tag != "O"]
        if not any(tag in terms for tags in data.test.tags for tag in tags):
            cause = f"It has none of the training file's tags for terms: {listed(terms)}. Choose a file that uses them."
            raise uploads.not_opened(corpora.test, InputError(cause))
    return context.state.put(corpora) if corpora.is_own else context.state


def _set_sentence(context: Context, event: Event) -> State:
    return context.state.put(replace(context[Tagging].updated({"sentence": event["value"]}), asked=None))


def _next_example(context: Context, _: Event) -> State:
    corpus = tagging_data_of(context).examples
    shown = context[Tagging].examples
    sentence = " ".join(corpus.words[shown % len(corpus)])[:LONGEST_SENTENCE]
    return context.state.set(Tagging, sentence=sentence, asked=None, examples=(shown + 1) % len(corpus))


def _select_node(context: Context, event: Event) -> State:
    node = event.get("column", -1), event.get("row", -1)
    is_new = min(node) >= 0 and node != context[Tagging].asked
    return context.state.put(context[Tagging].updated({"asked": node if is_new else None}, only_linked=False))


def _write_link(context: Context) -> dict[str, str]:
    """Return the page's link parameters. With an uploaded corpus the sentence is left out, as it may come from it."""
    if context[Corpora].is_own:
        return replace(context[Tagging], sentence=OPENING).query() | {"corpus": "unlinked"}
    return context[Tagging].query()


def _read_link(context: Context, query: Query) -> State:
    if not query.keys() & (link_names(Tagging) | {"corpus"}):
        return context.state
    faults: list[str] = []
    corpora = replace(context[Corpora], uploading="corpus" in query and context[Corpora].train is not None)
    state = _with_corpora(context, corpora)
    if "corpus" in query and not corpora.is_own:
        context.notices.append("This link does not hold the corpus it was made from. Choose Upload to bring it back.")
    start = Tagging(state[Tagging].sentence) if corpora.is_own else Tagging()
    state = state.put(start.updated(query, faults))
    context.notices += notices_of(faults)
    return state


SEQUENCES = Page(
    "sequences",
    "Sequences",
    (Tagging, Corpora),
    "Beyond ranks",
    events={
        "uploading": lambda context, event: _with_corpora(
            context, context[Corpora].updated({"uploading": event["value"]}, only_linked=False)
        ),
        "train": _open_training,
        "test": _open_test,
        "sentence": _set_sentence,
        "example": _next_example,
        "node": _select_node,
    },
    has_forms=True,
    needs=_needs,
    write_link=_write_link,
    read_link=_read_link,
    own_C="chain_C",
)
