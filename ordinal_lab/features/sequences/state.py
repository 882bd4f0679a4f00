"""One user's choices on the sequences page, and their part of the address."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ordinal_core.data.tagged import Corpus, parse_corpus
from ordinal_core.errors import InputError, quoted
from ordinal_core.structured.cutting_planes import MARGINS
from ordinal_lab.features.sequences.corpus import built_in, split
from ordinal_lab.features.sequences.run import Material, Run
from ordinal_lab.state import fields

OPENING = "We compared a sparse kernel machine with logistic regression."
LONGEST_SENTENCE = 600
C_STEPS = (1, 3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000)


def usual_C(n_sentences: int) -> float:
    """C multiplies the mean slack, so it must grow with the corpus: the step nearest half its size, from 10 up."""
    return float(min(C_STEPS[2:], key=lambda C: max(2 * C / n_sentences, n_sentences / (2 * C))))


class _Text:
    def read(self, name: str, value: Any) -> str:
        if len(value) > LONGEST_SENTENCE:
            raise InputError(f"{name} may have at most {LONGEST_SENTENCE} characters, not {len(value):,}.")
        return str(value)

    def write(self, value: str) -> str:
        return value


CHOICES: fields.Fields = {
    "sentence": ("sentence", _Text()),
    "margin": ("margin", fields.Choice(MARGINS)),
    "chain_C": ("C", fields.C),
}
PARAMETERS = frozenset({"corpus", *CHOICES})


@dataclass
class Tagging:
    """`files` holds the uploaded "train" and "test" corpora with their names. `asked` is a clicked token and tag."""

    sentence: str = OPENING
    margin: str = "hamming"
    C: float = 100.0
    uploading: bool = False
    asked: tuple[int, int] | None = None
    files: dict[str, tuple[str, Corpus]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    _uploaded: Material | None = None
    _built_in: Material | None = None
    _runs: dict[bool, Run] = field(default_factory=dict)

    @property
    def is_own(self) -> bool:
        return self.uploading and self._uploaded is not None

    @property
    def material(self) -> Material:
        if self.uploading and self._uploaded:
            return self._uploaded
        self._built_in = self._built_in or Material(*split(built_in()))
        return self._built_in

    @property
    def run(self) -> Run:
        """The upload and the built-in corpus each keep theirs, so that a look at one costs the other nothing."""
        run = self._runs.get(self.is_own)
        if run is None or (run.material, run.C, run.learner.margin) != (self.material, self.C, self.margin):
            run = self._runs[self.is_own] = Run(self.material, self.C, self.margin)
        return run

    def write(self, sentence: str) -> None:
        self.sentence, self.asked = sentence[:LONGEST_SENTENCE], None

    def switch(self, uploading: bool) -> None:
        was_own, self.uploading = self.is_own, uploading
        if was_own != self.is_own:
            run = self._runs.get(self.is_own)
            self.C, self.margin = (
                (run.C, run.learner.margin) if run else (usual_C(len(self.material.seen)), self.margin)
            )
            self._first_sentence()

    def open(self, role: str, name: str, content: bytes | None) -> None:
        """A file that is refused changes nothing. A new training file, or no content, ends the old test file."""
        try:
            files = {"train": self.files["train"]} if role == "test" else {}
            files |= {} if content is None else {role: (name, parse_corpus(content))}
            parts = (files["train"][1], files["test"][1]) if "test" in files else split(files["train"][1])
            material = Material(*parts)
            C = usual_C(len(material.seen)) if role == "train" else self.C
            self._runs[True] = Run(material, C, self.margin)
        except InputError as error:
            self.notices.append(f"{quoted(name)} was not opened. {error}")
            return
        self.files, self._uploaded, self.C = files, material, C
        self._first_sentence()

    def _first_sentence(self) -> None:
        """Of an upload, a short one that has a term."""
        corpus = self.material.unseen if len(self.material.unseen) else self.material.seen
        pairs = zip(corpus.words, corpus.tags, strict=True)
        words = min(pairs, key=lambda pair: (set(pair[1]) == {"O"}, abs(len(pair[0]) - 11)))[0]
        self.write(" ".join(words) if self.is_own else OPENING)

    def to_query(self) -> dict[str, str]:
        """A sentence may come from an uploaded corpus, so it stays out of the link with it."""
        query = {name: kind.write(getattr(self, key)) for name, (key, kind) in CHOICES.items()}
        if self.is_own or self.sentence == OPENING:
            del query["sentence"]
        return query | ({"corpus": "unlinked"} if self.is_own else {})

    def follow(self, query: Mapping[str, str]) -> None:
        faults: list[str] = []
        for key, value in fields.read_fields(CHOICES, query, faults).items():
            setattr(self, key, value)
        self.asked = None
        self.notices += [f"Part of the link was ignored. {fault}" for fault in faults]
        if "corpus" in query and not self.is_own:
            self.notices.append("This link does not hold the corpus it was made from. Choose Upload to bring it back.")
