import pytest

from tests.helpers import opened, send


@pytest.mark.parametrize(
    ("typed", "value"), [("0,5", 0.5), (",5", 0.5), ("0,125", 0.125), (" 12,25 ", 12.25), ("1,0000", 1), ("2,5e2", 250)]
)
def test_a_decimal_comma_is_read_as_a_point(typed, value):
    assert value == send(opened(), "C", typed).settings.C


def test_a_comma_that_may_group_thousands_is_refused_with_both_ways_to_write_it():
    work = opened(C="3")
    assert send(work, "C", "1,500").settings.C == 3
    assert "write 1500, or for a decimal comma 1,5000" in work.refusal.text


@pytest.mark.parametrize("typed", ["1,2,3", "1.000,5", ","])
def test_other_commas_are_refused(typed):
    work = opened(C="3")
    assert send(work, "C", typed).settings.C == 3
    assert "must be a number" in work.refusal.text
