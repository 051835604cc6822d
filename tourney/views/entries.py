"""The standings' columns where entries are ranked, by graders or by judges."""

from dataclasses import replace
from operator import attrgetter

from tourney.domain.standing import Competition, Standing, Standings
from tourney.domain.wording import odds
from tourney.views.sheet import AT_A_GLANCE, IN_FULL, Bar, Basis, Column, Role, Span, meter
from tourney.views.standing_columns import POINTS, FateInWords, chance_column, score_column, tone_of

_OF_VOTES = [
    Column[Standing]("W-T-L", attrgetter("record"), ">", tone=tone_of, long="Votes won, tied, lost", priority=2),
    Column[Standing]("Judges", align=">", name="judges", tone="muted", meaning="How many have seen it.", priority=3),
]
_TITLE = Column[Standing](
    "Title",
    lambda entry: entry.title or entry.link or "",
    name="title",
    tone="muted",
    priority=AT_A_GLANCE,
    cut="end",
    link=attrgetter("link"),
)


def entry_columns(standings: Standings, fate: FateInWords) -> list[Column[Standing]]:
    judging = standings.kind is Competition.JUDGING
    columns = [_TITLE] if any(entry.title or entry.link for entry in standings) else []
    if judging:
        columns += _OF_VOTES
    if any(entry.rank_range for entry in standings):
        columns += _estimates(standings)
    elif standings.has_results and not judging:
        columns += _published_scores()
    status = Column("Status", fate, tone="muted", role=Role.STATUS, priority=IN_FULL if judging else 3)
    return [*columns, replace(status, short="Judged", brief=lambda entry: f"{entry.judged or '–':>6}")]


def _estimates(standings: Standings) -> list[Column[Standing]]:
    field = max(len(standings.contenders), 1)

    def span(entry: Standing) -> Span | None:
        if entry.rank_range is None:
            return None
        best, worst = entry.rank_range
        return Span((best - 1) / field, (entry.rank - 0.5) / field if entry.judged else None, worst / field)

    ranks = Column[Standing](
        "Ranks",
        attrgetter("shown_ranks"),
        basis=Basis.ESTIMATE,
        meaning="The striped bar, with first place on the left: where the model is 95% sure that the entry belongs. "
        "It is an estimate, with no guarantee.",
        bar=Bar("plausible ranks", span, ("1", f"{field:,}"), "rank"),
    )
    score = score_column("A model’s estimate of the share of the other entries that this one beats.", estimated=True)
    chance = chance_column("this entry is the best", 2)
    return [ranks, _tier_chance(standings), chance] if standings.tiers else [score, ranks, chance]


def _published_scores() -> list[Column[Standing]]:
    points = "One for each entry that it was ranked above, scaled up where rankings are short or missing."
    score = score_column("The share of the entries in its bundles that it was ranked above.", estimated=False)
    return [
        replace(POINTS, cell=lambda e: "" if e.points is None else f"{round(e.points, 1):g}", meaning=points),
        replace(score, priority=2, brief=lambda e: "" if e.score is None else meter(e.score, 20, "primary")),
    ]


def _tier_chance(standings: Standings) -> Column[Standing]:
    return Column(
        "Top tier",
        lambda entry: odds(entry.tier_chances[0]) if entry.tier_chances else "",
        ">",
        name="top_tier_chance",
        basis=Basis.ESTIMATE,
        meaning="A model’s estimate that this entry truly belongs in the first tier.",
        priority=AT_A_GLANCE,
        short=f"Top {(standings.tiers or [1])[0]}",
    )
