"""A format in one file, with a setting, a player attribute and a sequential test. docs/code.md points here."""

import numpy as np

from tourney.domain.attributes import RATING, Attribute
from tourney.domain.kinds import whole_number
from tourney.domain.rounds import Draw
from tourney.domain.settings import Setting
from tourney.evidence.own_games import OwnGamesTest
from tourney.formats.format import MatchFormat, Preset
from tourney.formats.on_points import PointsContest

TARGET = Setting("target", whole_number(1, 99), "Points to reach", "Whoever reaches this first wins.", default=3)
SHIRT = Attribute("shirt", whole_number(1, 99), "Shirt", "The number on their back.")


class FirstPastThePost(PointsContest):
    rule = "post/1"
    test_type = OwnGamesTest

    def draw(self, present, rng):
        return Draw.by_lot(np.flatnonzero(present & self.playing), rng)

    def played_out(self):
        return self.round == self.settings.rounds or bool((self.merit(self.tally) >= self.settings[TARGET]).any())

    def points_to_come(self):
        return np.full(len(self.field), 0 if self.played_out() else np.inf)


FORMAT = MatchFormat(
    name="post",
    question="Who gets there first?",
    presets=[Preset("Past the post")],
    own_settings=[TARGET],
    attributes=[RATING, SHIRT],
    start=FirstPastThePost,
)
