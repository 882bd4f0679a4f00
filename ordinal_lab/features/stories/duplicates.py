"""Reading a class's hand-ins, and finding those that may come from the same student."""

from collections import Counter
from dataclasses import replace

from ordinal_core.errors import InputError, quoted
from ordinal_lab.features.stories import hand_in
from ordinal_lab.features.stories.answers import EARLIEST_TIME, Answer
from ordinal_lab.features.stories.hand_in import HandIn
from ordinal_lab.features.stories.student import Student
from ordinal_lab.state.files import File


def _amount_of_work(found: HandIn) -> tuple[int, int]:
    """Return a measure that only grows as a student works on, and so tells their later file."""
    return len(found.student.restarts), sum(len(answer.actions) for answer in found.answers.values())


def _combined(later: HandIn, earlier: HandIn) -> HandIn:
    """Add what only the earlier file has, as when a student went on at two computers."""
    answers = dict(later.answers)
    for key, answer in earlier.answers.items():
        if timed := tuple(action for action in answer.actions if action.time >= EARLIEST_TIME):
            answers[key] = answers.get(key, Answer()).joined(Answer(timed))
    return replace(later, student=earlier.student.merged(Student(), later.student), answers=answers)


def one_per_student(files: tuple[File, ...], notices: list[str]) -> list[tuple[str, HandIn]]:
    """Read the files, and bring together those that one student made for one homework."""
    kept: dict[object, tuple[str, HandIn]] = {}
    for file in files:
        try:
            name, found = file.name, hand_in.read(file.content)
        except InputError as error:
            notices.append(f"{quoted(file.name)} was left out. {error}")
            continue
        key = found.student.seed, found.student.name.casefold(), found.homework
        if key in kept:
            pair = sorted([kept[key], (name, found)], key=lambda each: _amount_of_work(each[1]), reverse=True)
            (name, later), (earlier_name, earlier) = pair
            found = _combined(later, earlier)
            notices.append(f"{quoted(earlier_name)} is from the same student as {quoted(name)}. They count as one.")
        kept[key] = name, found
    return list(kept.values())


def similarity_notices(handed: list[tuple[str, HandIn]]) -> list[str]:
    """Return notices about files that count, but that the teacher should look at."""
    notices, seen = [], dict[object, str]()
    usual = Counter(found.homework for _, found in handed).most_common(1)
    for file, found in handed:
        if found.homework != usual[0][0]:
            notices.append(f"{quoted(file)} answers another homework link than most do. It counts, with its own tasks.")
        traits: dict[object, str] = dict.fromkeys(found.student.seeds, "come from the same browser")
        traits[found.student.name.casefold()] = "have the same name"
        for trait, what in traits.items():
            if trait in seen:
                notices.append(f"{quoted(seen[trait])} and {quoted(file)} {what}. Both count.")
            seen.setdefault(trait, file)
    return notices
