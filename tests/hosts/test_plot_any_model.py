"""`plot` draws any fitted classifier or regressor, with the layers and panels that are asked for."""

import base64

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import ordinal_lab
from ordinal_core import MulticlassSVM, OrdinalEnsemble, OrdinalSVM, ProportionalOdds
from ordinal_core.errors import InputError
from ordinal_lab.figures.style import rank_colour

X, GRADES = ordinal_lab.load_preset("crossing")
NUMBERS = GRADES.cat.codes.to_numpy()


def roles(figure):
    return {trace.meta["role"] for trace in figure.data}


def coordinates(values):
    if isinstance(values, dict):
        return np.frombuffer(base64.b64decode(values["bdata"]))
    return np.array(values, dtype=float)


def is_inside(trace, x, y):
    """Count the outlines' edges to the right of a point, which is odd inside them."""
    places = np.column_stack([coordinates(trace.x), coordinates(trace.y)])
    crossings = 0
    for outline in np.split(places, np.flatnonzero(np.isnan(places[:, 0]))):
        starts = outline[~np.isnan(outline[:, 0])]
        for (x0, y0), (x1, y1) in zip(starts.tolist(), np.roll(starts, 1, axis=0).tolist(), strict=True):
            crossings += (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
    return crossings % 2 == 1


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (MulticlassSVM(), GRADES),
        (OrdinalEnsemble(), GRADES),
        (DecisionTreeClassifier(random_state=0), GRADES),
        (make_pipeline(StandardScaler(), LogisticRegression()), GRADES),
        (LinearRegression(), NUMBERS),
        (KNeighborsRegressor(3), NUMBERS),
    ],
)
def test_the_regions_are_the_models_predictions(model, y):
    figure = ordinal_lab.plot(model.fit(X, y), X, y)
    places = X.sample(40, replace=True, random_state=0) + np.random.RandomState(0).normal(0, 0.3, (40, 2))
    predicted = model.predict(places)
    ranks = np.clip(np.rint(predicted), 0, 3) if y is NUMBERS else GRADES.cat.categories.get_indexer(predicted)
    regions = {each.fillcolor: each for each in figure.data if each.meta["role"] == "regions" and not each.xaxis}
    hits = [
        is_inside(regions[rank_colour(int(rank), 4, 0.11)], *place)
        for rank, place in zip(ranks, places.values, strict=True)
    ]
    assert np.mean(hits) >= 0.92
    assert any(trace.xaxis == "x2" for trace in figure.data) == (y is NUMBERS)


def test_layers_and_panels_choose_what_is_drawn():
    model = OrdinalSVM(strategy="tfm").fit(X, GRADES)
    plane = ordinal_lab.plot(model, X, GRADES, layers=["errors"], panels="plane")
    assert roles(plane) == {"objects", "errors"}
    assert {trace.xaxis for trace in plane.data} == {None}
    score = ordinal_lab.plot(model, X, GRADES, layers="hyperplanes", panels=["score"])
    assert "hyperplanes" in roles(score)
    assert {trace.xaxis for trace in score.data} == {"x2"}
    assert "probability" in roles(ordinal_lab.plot(ProportionalOdds().fit(X, GRADES), X, GRADES))


def test_one_feature_a_continuous_y_and_a_pipeline_that_reduces_to_two():
    one = X.iloc[:, :1]
    assert "regions" in roles(ordinal_lab.plot(LogisticRegression().fit(one, GRADES), one, GRADES))
    continuous = X.sum(axis=1) + np.arange(len(X)) / 100
    figure = ordinal_lab.plot(LinearRegression().fit(X, continuous), X, continuous)
    assert len({trace.name for trace in figure.data if trace.meta["role"] == "objects"}) == 5
    wide = np.column_stack([X, X.sum(axis=1)])
    assert "regions" in roles(
        ordinal_lab.plot(make_pipeline(PCA(2), LogisticRegression()).fit(wide, GRADES), wide, GRADES)
    )


def test_what_cannot_be_drawn_is_named():
    wide = np.column_stack([X, X.sum(axis=1)])
    tree = DecisionTreeClassifier().fit(X, GRADES)
    with pytest.raises(InputError, match="X has 3"):
        ordinal_lab.plot(DecisionTreeClassifier().fit(wide, GRADES), wide, GRADES)
    with pytest.raises(InputError, match="not KMeans"):
        ordinal_lab.plot(KMeans(2).fit(X), X, GRADES)
    with pytest.raises(InputError, match="no score axis"):
        ordinal_lab.plot(tree, X, GRADES, panels="score")
    with pytest.raises(InputError, match="layers must be one of"):
        ordinal_lab.plot(tree, X, GRADES, layers=["nothing"])
