"""A multi-class model together with its training points."""

from dataclasses import dataclass
from functools import cached_property

from ordinal_core.arrays import Bools, Floats, Ints
from ordinal_core.data.dataset import Dataset, Scaling
from ordinal_core.multiclass.fit import CodeFit


@dataclass(frozen=True, eq=False)
class Classified:
    """A trained multi-class model.

    The fit's class k is the data's class `present[k]`. `kind` is a key of `CLASSIFIERS`.
    """

    data: Dataset
    scaling: Scaling
    present: Ints
    kind: str
    name: str
    C: float
    decoding: str
    fit: CodeFit

    @property
    def class_names(self) -> list[str]:
        return [self.data.rank_names[k] for k in self.present]

    def outputs(self, features: Floats) -> Floats:
        """Return the output of each column's classifier for each row of features."""
        return self.fit.outputs(self.scaling.apply(features))

    def closeness(self, features: Floats, decoding: str | None = None) -> Floats:
        """Return how close each row's outputs are to each class's code word. The highest value wins."""
        return self.fit.closeness(self.scaling.apply(features), decoding or self.decoding)

    def predict(self, features: Floats) -> Ints:
        return self.present[self.closeness(features).argmax(axis=1)]

    @cached_property
    def predicted(self) -> Ints:
        return self.predict(self.data.features)

    def support(self, column: int | None = None) -> tuple[Bools, Bools]:
        """Return which objects are shifted, and which are support objects on a margin.

        In ECOC, whose columns are trained separately, `column` limits this to one column.
        """
        multipliers = self.fit.multipliers
        slacks = self.fit.slacks
        if self.kind == "ecoc" and column is not None:
            multipliers = multipliers[:, [column]]
            slacks = slacks[:, [column]]
        return slacks.max(axis=1) > 0, (multipliers * (slacks == 0)).max(axis=1) > 0
