"""The stage as an anywidget. Its engine runs in the notebook's kernel."""

import atexit
import json
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from ordinal_core.errors import InputError
from ordinal_core.estimators.ordinal_svm import OrdinalSVM
from ordinal_lab.engine.page import Site
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.playground.page import PLAYGROUND
from ordinal_lab.figures.style import THEMES
from ordinal_lab.figures.wire import as_bytes
from ordinal_lab.hosts.conversation import Conversation, Message
from ordinal_lab.hosts.notebook.examples import as_dataset, as_tables, load_preset
from ordinal_lab.hosts.workers import Workers
from ordinal_lab.models.methods import model_settings
from ordinal_lab.state.parts import State, link_names
from ordinal_lab.state.points import own_points
from ordinal_lab.state.scene import Plane, Settings

try:
    from anywidget import AnyWidget
except ImportError:
    raise ImportError("ordinal_lab.explore needs anywidget. Install it with: pip install anywidget") from None

_STAGE = Path(str(files("ordinal_lab.stage") / "static"))


@cache
def _workers() -> Workers:
    workers = Workers()
    atexit.register(workers.close)
    return workers


@cache
def _sources() -> bytes:
    """Return the stage's files as one message, since a notebook has no address to fetch them from."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in _STAGE.iterdir() if path.suffix in (".js", ".css")}
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return json.dumps({"files": texts, "plotly": plotly, "themes": THEMES}).encode()


class _WidgetConversation(Conversation):
    def extra_update_fields(self) -> dict[str, Any]:
        """Add the notices, and whether a job runs.

        While one does, the widget keeps asking for updates. Colab would drop those that a job's thread sent unasked.
        """
        work = self.workspace
        refusals = [work.refusal.text] if work.refusal else []
        return {"notices": [*refusals, *work.notices], "hasJob": bool(work.results.job and not work.results.is_stopped)}


class Explorer(AnyWidget):
    """The notebook widget. Its `X`, `y` and `model` are always those in the picture."""

    _esm = Path(__file__).with_name("widget.js").read_text(encoding="utf-8")

    def __init__(self, state: State, labels: list[Any]) -> None:
        super().__init__()
        self._workspace = Workspace(Site(PLAYGROUND), _workers())
        self._labels = labels
        self._conversations: dict[str, Conversation] = {}  # one for each place where the widget is shown
        self._workspace.restore(state)
        self.on_msg(lambda _, content, __: self._receive(content))

    def _receive(self, content: dict[str, Any]) -> None:
        view = content["view"]
        message = content["message"]
        if "sources" in message:
            self.send({"view": view, "isSources": True}, [_sources()])
        elif "bye" in message:
            self._conversations.pop(view, None)
        else:
            self._conversations.setdefault(view, _WidgetConversation(self._workspace))
            self._reply(view, message)

    def _reply(self, sender: str, message: Message) -> None:
        """Answer a message from the view `sender`, and update every other view unless it only asked for a preview."""
        with self._workspace.lock:
            for view, conversation in sorted(self._conversations.items(), key=lambda each: each[0] != sender):
                if view == sender or "preview" not in message:
                    for reply in conversation.replies([message if view == sender else {}]):
                        self.send({"view": view}, [as_bytes(reply)])

    def _tables(self) -> tuple[Any, Any]:
        points = self._workspace.context().points
        known = {str(label): label for label in self._labels}
        names = points.data.rank_names
        labels = [known[name] for name in names] if known.keys() >= set(names) else None
        return as_tables(points.data, 1 if points.is_on_line else 2, labels)

    @property
    def X(self) -> Any:
        """The points as they stand, in a DataFrame."""
        return self._tables()[0]

    @property
    def y(self) -> Any:
        """Their ranks, as an ordered Categorical."""
        return self._tables()[1]

    @property
    def model(self) -> OrdinalSVM:
        """An estimator fitted to `X` and `y`, with the strategy and C in the picture."""
        context = self._workspace.context()
        (X, y) = self._tables()
        own = model_settings(context.points, context.settings)
        model = OrdinalSVM(strategy=own.strategy, C=own.C, kernel=own.kernel, solver=own.solver)
        if own.kernel != "linear":
            model.set_params(gamma=own.gamma or "scale", degree=own.degree, coef0=1.0)
        return model.fit(X, y.cat.remove_unused_categories())


def explore(X: Any = None, y: Any = None, *, ranks: Any = None, **settings: Any) -> Explorer:
    """Return an interactive picture of data with up to two features, by default the opening scene.

    Features are not scaled. `ranks` lists the labels from lowest to highest. `settings` are those of a link, such as
    `strategy` and `C`.
    """
    if unknown := settings.keys() - link_names(Settings):
        raise InputError(
            f"explore has no setting {sorted(unknown)[0]!r}. It has: {', '.join(sorted(link_names(Settings)))}."
        )
    data, labels = as_dataset(*(load_preset() if X is None and y is None else (X, y)), ranks)
    if data.features.shape[1] > 2:
        raise InputError(
            f"explore draws one or two features, and X has {data.features.shape[1]}. Choose two, or use plot."
        )
    return Explorer(State().put(Plane(own_points(data, standardize=False)), Settings().updated(settings)), labels)
