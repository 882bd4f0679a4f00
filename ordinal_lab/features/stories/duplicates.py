"""Reading a class's hand-ins, and finding those that may come from the same student."""

from collections import Counter
from typing import NamedTuple

from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import EARLIEST_TIME, Answer
from ordinal_lab.features.stories.hand_in import HandIn
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import File


class NamedHandIn(NamedTuple):
    file_name: str
    hand_in: HandIn


def _amount_of_work(named: NamedHandIn) -> tuple[int, int, int]:
    """Return a measure that only grows as a student works on. Of their two files, the later one has more."""
    opened = named.hand_in
    records = [*opened.answers.values(), *opened.former_answers.values()]
    return len(opened.student.restarts), sum(len(record.actions) for record in records), len(opened.former_answers)


def _combined(later: HandIn, earlier: HandIn) -> HandIn:
    """Add to the later hand-in what only the earlier one has, as when a student went on at two computers.

    A task that either file lists as removed does not count.
    """
    records = {**later.answers, **later.former_answers}
    for key, answer in [*earlier.answers.items(), *earlier.former_answers.items()]:
        # Format 1 has no times, so its actions cannot be told from those that the later file repeats.
        timed = tuple(action for action in answer.actions if action.time >= EARLIEST_TIME)
        if timed:
            records[key] = records.get(key, Answer()).joined(Answer(timed))
    removed = later.former_answers.keys() | earlier.former_answers.keys()
    return HandIn(
        earlier.student.merged(Student(), later.student),
        later.homework,
        answers={key: record for key, record in records.items() if key not in removed},
        former_answers={key: record for key, record in records.items() if key in removed},
    )


def one_per_student(files: tuple[File, ...]) -> tuple[list[NamedHandIn], list[str]]:
    """Read the files, and combine those that one student made for one homework.

    Also return a notice for each file that was left out or combined with another.
    """
    by_student: dict[object, NamedHandIn] = {}
    notices = []
    for file in files:
        try:
            named = NamedHandIn(file.name, hand_in.read(file.content))
        except InputError as error:
            notices.append(f"{quoted(file.name)} was left out. {error}")
            continue
        student = named.hand_in.student
        identity = student.seed, student.comparable_name, named.hand_in.homework
        if identity in by_student:
            later, earlier = sorted([by_student[identity], named], key=_amount_of_work, reverse=True)
            named = NamedHandIn(later.file_name, _combined(later.hand_in, earlier.hand_in))
            notices.append(
                f"{quoted(earlier.file_name)} is from the same student as {quoted(later.file_name)}. They count as one."
            )
        by_student[identity] = named
    return list(by_student.values()), notices


def similarity_notices(hand_ins: list[NamedHandIn]) -> list[str]:
    """Return notices about files that share a name or a browser, or that answer an unusual homework link."""
    if not hand_ins:
        return []
    usual_homework, _ = Counter(named.hand_in.homework for named in hand_ins).most_common(1)[0]
    first_with_seed: dict[int, str] = {}
    first_with_name: dict[str, str] = {}
    notices = []
    for file_name, opened in hand_ins:
        file = quoted(file_name)
        if opened.homework != usual_homework:
            notices.append(f"{file} answers another homework link than most do. It counts, with its own tasks.")
        for seed in dict.fromkeys(opened.student.seeds):
            if seed in first_with_seed:
                notices.append(f"{first_with_seed[seed]} and {file} come from the same browser. Both count.")
            first_with_seed.setdefault(seed, file)
        name = opened.student.comparable_name
        if name in first_with_name:
            notices.append(f"{first_with_name[name]} and {file} have the same name. Both count.")
        first_with_name.setdefault(name, file)
    return notices
