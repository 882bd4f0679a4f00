"""Tabs that share one browser's storage, with messages that are late or lost. tests/browser has the real store."""

import base64
import json
import random
from collections import Counter

import pytest

from ordinal_lab.engine.workspace import Workspace
from ordinal_lab.features.stories.answers import all_answers
from ordinal_lab.features.stories.contents import other_homework
from ordinal_lab.features.stories.homework import homework_of
from ordinal_lab.features.stories.navigation import attempt_of
from ordinal_lab.features.stories.student import Student
from ordinal_lab.features.tables.uploads import Tables
from ordinal_lab.hosts.streamlit.conversation import SocketConversation
from ordinal_lab.hosts.streamlit.tabs import Tab
from ordinal_lab.state import saved
from ordinal_lab.state.deck import OwnDeck
from ordinal_lab.state.files import File
from tests.features.stories.students import hand_in_of, results
from tests.helpers import SITE, ManualRunner, opened, send, upload
from tests.problems import FILES, ROOT
from tests.socket_user import unpacked


class BrowserTab:
    """Follows the protocol of stage/static/store.js. Updates wait in `arriving` until `deliver` is called."""

    def __init__(self, storage, query="", route="lessons", tab=None, format1=None, files=None):
        self.storage, self.tab, self.written, self.format1 = storage, tab, {}, format1 or {}
        self.server = Tab(Workspace(SITE))
        self.server.returned_files = {digest: base64.b64decode(text) for digest, text in (files or {}).items()}
        self.connect(route, query)

    @property
    def workspace(self):
        return self.server.workspace

    def connect(self, route="lessons", query=""):
        """Whatever was on its way over the last connection is lost."""
        self.conversation, self.arriving, self.reported = SocketConversation(self.server), [], dict(self.storage)
        stored = {"tab": self.tab, "entries": self.reported, "format1": {} if self.storage else self.format1}
        self.post({"hello": {"route": route, "query": query, "stored": stored}})

    def post(self, message):
        self.arriving += map(unpacked, self.conversation.answer([message]))

    def do(self, kind, **details):
        self.post({"event": {"number": self.server.acknowledged + 1, "type": kind, **details}})

    def report(self):
        names = [name for name in self.storage | self.reported if self.storage.get(name) != self.reported.get(name)]
        self.reported = dict(self.storage)
        if names:
            self.post({"entries": {name: self.storage.get(name) for name in names}})

    def deliver(self):
        updates, self.arriving = self.arriving, []
        for update in updates:
            self.tab = update["store"].get("tab", {"state": self.tab})["state"]
            for name, write in update["store"]["writes"].items():
                if self.storage.get(name) in (write["basedOn"], self.written.get(name, ...)):
                    self.written[name] = self.storage[name] = write["text"]
                    if write["text"] is None:
                        del self.storage[name]
            if update["store"]["writes"]:
                self.report()


def settle(*tabs):
    for _ in range(10):
        for tab in tabs:
            tab.deliver()
            tab.report()
        if not any(tab.arriving for tab in tabs):
            return
    raise AssertionError("The tabs keep on overwriting each other.")


def typed_answers(state):
    answers = all_answers(state).values()
    return Counter(action.value for answer in answers for action in answer.actions if action.kind == "answer")


def slides(state):
    return [int(slide.caption.rpartition(" ")[2]) for slide in state[OwnDeck].deck.slides]


@pytest.mark.parametrize("seed", range(15))
def test_three_tabs_lose_nothing_however_late_their_messages_are(seed):
    rng, storage = random.Random(seed), {}
    tabs = [BrowserTab(storage, "homework=ranks&part=2") for _ in range(3)]
    answers, deck = Counter(), set()
    for number in range(100, 150):
        tab, luck = rng.choice(tabs), rng.random()
        if luck < 0.25:
            tab.do("answer", value=str(number))
            answers[str(number)] += 1
        elif luck < 0.45:
            tab.do("C", route="playground", value=number)
            tab.do("add to deck", route="playground")
            deck.add(number)
        elif luck < 0.52 and (own := slides(tab.workspace.state)):
            tab.do("remove slide", route="teach", index=0)
            deck.discard(own[0])
        elif luck < 0.6:
            tab.connect()
        elif luck < 0.66:
            settle(tab)
            tab.server = Tab(Workspace(SITE))
            tab.connect()
        else:
            rng.choice([tab.deliver, tab.report])()
    settle(*tabs)
    for tab in [*tabs, BrowserTab(storage)]:
        assert (typed_answers(tab.workspace.state), sorted(slides(tab.workspace.state))) == (answers, sorted(deck))
    assert len({tab.workspace.state[Student].seed for tab in tabs}) == 1


def test_an_older_tab_that_opens_the_lessons_writes_nothing():
    storage = {}
    older = BrowserTab(storage, route="playground")
    newer = BrowserTab(storage, "homework=ranks")
    newer.do("student", value="Zoë")
    settle(newer)
    before = dict(storage)
    older.report()
    older.do("address", route="lessons")
    settle(older, newer)
    assert (storage, older.workspace.state[Student].name) == (before, "Zoë")


def test_each_tab_keeps_its_own_homework_and_a_new_tab_has_the_last():
    storage = {}
    first = BrowserTab(storage, "homework=ranks")
    settle(first)
    second = BrowserTab(storage, "homework=dual")
    settle(first, second)
    tabs = first, second, BrowserTab(storage)
    assert [homework_of(tab.workspace.state).lessons for tab in tabs] == [("ranks",), ("dual",), ("dual",)]


def test_a_new_tab_lists_the_homework_that_two_closed_tabs_opened_at_once():
    storage = {}
    tabs = [BrowserTab(storage, f"homework={lesson}") for lesson in ("ranks", "theorem")]
    for tab in tabs:
        tab.do("answer", value="1")
    settle(*tabs)
    state = BrowserTab(storage, "homework=why").workspace.state
    assert sorted(homework.lessons for homework in other_homework(state)) == [("ranks",), ("theorem",)]


def test_undo_takes_back_only_what_was_done_in_its_own_tab():
    storage = {}
    tabs = [BrowserTab(storage, f"C={C}", "playground") for C in (2, 3)]
    for tab in tabs:
        tab.do("add to deck")
        settle(*tabs)
    tabs[0].do("undo", route="teach")
    settle(*tabs)
    assert [slides(tab.workspace.state) for tab in tabs] == [[3], [3]]


def test_an_entry_that_cannot_be_read_is_reported_and_left_alone():
    storage = {"OwnDeck": "{", "Future thing": "?"}
    tab = BrowserTab(storage, route="playground")
    settle(tab)
    assert storage == {"OwnDeck": "{", "Future thing": "?"}
    assert "could not be restored" in tab.workspace.state[saved.Losses].notices[0]


@pytest.mark.parametrize("name", ["storage-1.json", "storage-2.json"])
def test_what_a_release_left_in_a_browser_opens_whole(name):
    frozen = json.loads((ROOT / "tests" / "formats" / name).read_text(encoding="utf-8"))
    storage = frozen.get("entries", {})
    first = BrowserTab(storage, tab=frozen["tab"], format1=frozen.get("format1"), files=frozen["files"])
    settle(first)
    attempt = attempt_of(first.workspace.context())
    assert (attempt.step.title, attempt.is_showing_solution, attempt.passes()) == ("Leave room around it", True, True)
    for tab in (first, BrowserTab(storage)):
        marks, notices = results(hand_in_of(tab.workspace))
        assert [result for _, result in marks] == [
            *("right later", "right at once", "not tried"),
            *("not tried", "shown", "not tried", "not tried", "not tried"),
            "right later",
        ]
        assert (notices, tab.workspace.state[Student].name, slides(tab.workspace.state)) == ([], "Zoë", [7])


def restarted(work, runner, has_files=True):
    text, files = saved.save(work.state_to_store())
    again = Workspace(SITE, runner)
    contents = {digest: file.content for digest, file in files.items() if has_files}
    again.restore(*saved.load(text.encode(), contents, SITE.parts))
    again.open(work.page.route, {})
    return again


def test_a_file_that_was_being_read_during_a_restart_is_read_again_or_else_named():
    work, runner = opened("data", ManualRunner()), ManualRunner()
    rows = "".join(f"{i / 7},{i % 11},{i % 3}\n" for i in range(40_000))
    assert upload(work, "table", "large.csv", f"a,b,y\n{rows}")[Tables].table is None
    again = restarted(work, runner)
    again.refresh()
    while again.state[Tables].table is None:
        runner.finish()
        again.refresh()
    assert again.state[Tables].table.name == "large.csv"
    assert "Open 'large.csv' again" in restarted(work, runner, has_files=False).state[saved.Losses].notices[0]


def test_the_notice_of_a_lost_file_stays_until_it_is_dismissed_or_the_file_is_back():
    work, file = opened("data"), File("grades.csv", (FILES / "clean.csv").read_bytes())
    send(work, "table", file)
    for remedy in (("dismiss",), ("table", file)):
        again = restarted(work, None, has_files=False)
        send(again, "C", 5)
        again.visit("playground")
        again.visit("data")
        again = restarted(again, None)
        assert "grades.csv" in again.state[saved.Losses].notices[0]
        assert send(again, *remedy)[saved.Losses].notices == ()


def test_a_page_that_was_open_during_an_upgrade_gets_no_empty_workspace_to_take_over():
    tab = Tab(Workspace(SITE))
    [reply] = SocketConversation(tab).answer([{"hello": {"route": "playground", "hasKept": True}}])
    assert (unpacked(reply)["isStale"], tab.is_restored) == (True, False)
