"""The standings' columns where entries are ranked, by graders or by judges."""

from dataclasses import replace
from operator import attrgetter

from tourney.domain.standing import Standing, Standings
from tourney.domain.wording import odds
from tourney.views.sheet import AT_A_GLANCE, IN_FULL, Bar, Basis, Column, Span, meter
from tourney.views.standing_columns import POINTS, Wording, chance_column, score_column, tone_of

_OF_VOTES = [
    Column[Standing]("W-T-L", attrgetter("record"), ">", tone=tone_of, long="Votes won, tied, lost", priority=2),
    Column[Standing]("Judges", align=">", name="judges", tone="muted", meaning="How many have seen it.", priority=3),
    *(Column[Standing]("", name=name) for name in ("wins", "draws", "losses")),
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


def entry_columns(standings: Standings, fate: Wording) -> list[Column[Standing]]:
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
    if any(entry.rank_range for entry in standings):
        score = score_column(
            "A model’s estimate of the share of the other entries that this one beats.", estimated=True
        )
        chance = chance_column("this entry is the best", 2)
        figures = [ranks, _tier_chance(standings), chance] if standings.tiers else [score, ranks, chance]
    elif standings.votes is not None:
        figures = []
    else:
        points = "One for each entry that it was ranked above, scaled up where rankings are short or missing."
        score = score_column("The share of the entries in its bundles that it was ranked above.", estimated=False)
        figures = [
            replace(POINTS, cell=lambda e: "" if e.points is None else f"{round(e.points, 1):g}", meaning=points),
            replace(score, priority=2, brief=lambda e: "" if e.score is None else meter(e.score, 20, "primary")),
        ] * standings.has_results
    return [
        *[_TITLE] * any(entry.title or entry.link for entry in standings),
        *_OF_VOTES * (standings.votes is not None),
        *figures,
        Column(
            "Status",
            fate,
            tone="muted",
            priority=3 if standings.votes is None else IN_FULL,
            short="Judged",
            brief=lambda e: f"{e.judged or '–':>6}",
        ),
    ]


def _tier_chance(standings: Standings) -> Column[Standing]:
    return Column(
        "Top tier",
        lambda entry: odds(entry.tier_chances[0]) if entry.tier_chances else "",
        ">",
        name="top_tier_chance",
        value=lambda entry: entry.tier_chances and entry.tier_chances[0],
        basis=Basis.ESTIMATE,
        meaning="A model’s estimate that this entry truly belongs in the first tier.",
        priority=AT_A_GLANCE,
        short=f"Top {(standings.tiers or [1])[0]}",
    )
