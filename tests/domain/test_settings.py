import math

import numpy as np
import pytest

from tourney.domain.errors import SettingError, TourneyError
from tourney.formats import all_settings

KNOWN = all_settings()
FREE_TEXT = ("place", "arbiter", "deputies", "time_control")


@pytest.mark.parametrize("setting", [setting for setting in KNOWN if setting not in ("name", *FREE_TEXT)])
def test_no_setting_takes_nonsense(setting):
    for value in (-1, 10**5000, math.nan, math.inf, "7", [1]):
        with pytest.raises(SettingError, match="must be"):
            KNOWN[setting].checked(value)


@pytest.mark.parametrize("setting", FREE_TEXT)
def test_free_text_takes_a_number_as_typed_and_nothing_that_is_no_line(setting):
    assert KNOWN[setting].checked(90) == "90"
    for value in (10**5000, "x" * 1001, [1], {"a": "b"}):
        with pytest.raises(TourneyError, match=r"must be|1,001 characters"):
            KNOWN[setting].checked(value)


def test_numpy_numbers_are_stored_as_plain_ones_and_true_is_no_number():
    assert (type(KNOWN["rounds"].checked(np.int64(7))), type(KNOWN["confidence"].checked(np.float32(0.9)))) == (
        int,
        float,
    )
    with pytest.raises(SettingError):
        KNOWN["rounds"].checked(True)
