"""Short ways to a context or a workspace, and a runner whose jobs the test finishes by hand."""

from dataclasses import fields, replace

from ordinal_lab.engine.page import Context
from ordinal_lab.engine.results import Results
from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.pages import full_app
from ordinal_lab.state import link, scene_file
from ordinal_lab.state.files import File
from ordinal_lab.state.parts import State
from ordinal_lab.state.points import Points, source_points
from ordinal_lab.state.scene import Focus, Plane, Settings

SITE = full_app()
# What app.py has Streamlit run, as a script for AppTest.
APP_SCRIPT = "from ordinal_lab.hosts.streamlit import navigation; navigation.run_chosen_page()"


def scene(source="crossing", **settings):
    """A preset's name, a recipe or points, with settings by their attributes."""
    points = source if isinstance(source, Points) else source_points(source)
    state = State().put(Plane(points), link.defaults_for(Settings, points))
    for kind in [*SITE.scene_parts, Focus]:
        own = {each.name: settings.pop(each.name) for each in fields(kind) if each.name in settings}
        state = state.put(replace(state[kind], **own))
    assert not settings
    return Context(SITE, state, Results())


def opened(route="playground", runner=None, **query):
    work = Workspace(SITE, runner)
    work.open(route, query)
    return work


def send(work, kind, value=..., **details):
    work.handle({"type": kind, **details, **({} if value is ... else {"value": value})})
    return work.context()


def upload(work, slot, name, content):
    return send(work, slot, File(name, content.encode() if isinstance(content, str) else content))


def choose(work, slot, name, value):
    return send(work, f"{slot} choice", value, name=name)


def from_link(query, known=()):
    return link.from_query(State(), query, SITE.scene_parts, known)


def to_link(state):
    return link.to_query(state, SITE.scene_parts)


def to_file(state):
    return scene_file.scene_file(state, SITE.scene_parts)


def from_file(content):
    return scene_file.open_scene_file(State(), content, SITE.scene_parts)


def context_of(state):
    return Context(SITE, state, Results())


class ManualRunner:
    """A silent job waits apart from the others, until `finish_silent`."""

    def __init__(self):
        self.active, self.submitted, self.silent = [], [], []

    def finish_silent(self, work):
        """Finish the user's silent jobs until the page asks for no more."""
        view = work.refresh()
        assert self.silent
        while self.silent:
            job = self.silent.pop()
            job.outcome = job.task.run()
            view = work.refresh()
        return view

    def submit(self, job):
        if job.task.is_silent:
            return self.silent.append(job)
        self.active.append(job)
        self.submitted.append(job.task.title)

    def cancel(self, job):
        (self.silent if job.task.is_silent else self.active).remove(job)

    def finish(self):
        job = self.active.pop()
        job.outcome = job.task.run(earlier=job.partial)

    def drain(self, work, most=12):
        """Finish the user's jobs until the page asks for no more."""
        for _ in range(most):
            view = work.refresh()
            if not self.active:
                return view
            self.finish()
        raise AssertionError(f"The jobs never end: {self.submitted}")
