"""The standings' columns. One that is added here appears in the commands, the app and the pages."""

from dataclasses import replace
from functools import partial
from operator import attrgetter

from tourney.domain.player import Status
from tourney.domain.standing import Fate, Standing, Standings
from tourney.domain.wording import odds, percent, spanning
from tourney.views.entries import entry_columns
from tourney.views.fates import fate_in_words
from tourney.views.leads import SHORTLISTED, has_shortlist, leads, least_behind, strength, with_proved_ranks
from tourney.views.places import Places
from tourney.views.progress import elo_scale
from tourney.views.sheet import ALWAYS, ASIDE, AT_A_GLANCE, IN_FULL, Bar, Basis, Cell, Column, Role, Sheet, Span, meter
from tourney.views.standing_columns import POINTS, FateInWords, chance_column, is_out, score_column, tone_of
from tourney.views.standings_data import data_columns

_TIERS_SHOWN = 4

RANK = Column[Standing]("#", align=">", name="rank", tone="muted")
_AFFILIATION = Column[Standing](
    "Club or team", name="affiliation", tone="muted", priority=AT_A_GLANCE, cramped=5, cut="end", link=lambda _: None
)
_RECORD = Column[Standing](
    "W-D-L", attrgetter("record"), ">", tone=tone_of, role=Role.RECORD, long="Won, drawn, lost", priority=4
)


def standings_sheet(
    standings: Standings, fate: FateInWords | None = None, drawn: Basis = Basis.ESTIMATE
) -> Sheet[Standing]:
    """`fate` words the status, if not as usual. The side that is `drawn` has the bars, and the first claim on room."""
    of_entries = standings.of_entries
    drawn = drawn if standings.guaranteed_bounds else Basis.ESTIMATE
    fate = fate or partial(fate_in_words, standings=standings)
    winners = set(standings.winners)
    name = Column[Standing](
        "Entry" if of_entries else "Player",
        name="name",
        cut="middle",
        tone=lambda player: "accent" if player.name in winners else tone_of(player),
        mark=(lambda p: SHORTLISTED if p.shortlisted else " ") if has_shortlist(standings) else None,
    )
    places = Places(standings)
    figures = entry_columns(standings, fate) if of_entries else _of_players(places, fate, drawn)
    banners = {Basis.ESTIMATE: "Estimates", Basis.GUARANTEE: f"Guarantee at {percent(standings.confidence or 0)}"}
    return Sheet(
        [places.column(), name, *_about(standings), *figures],
        places.rows,
        verdict=standings.summary,
        warnings=standings.notes,
        leads=[] if standings.only else leads(standings),  # They would count only these players.
        banners={} if of_entries else banners,
        exported=data_columns(places),
        group=lambda player: _group(places, player),
        group_column=Column("Tier", align=">", name="likely_tier") if standings.tiers else places.in_plain_text(),
        faded=is_out,
        drawn=drawn,
        crowded=drawn is Basis.ESTIMATE and places.crowded,
    )


def one_side(standings: Standings, drawn: Basis, fate: FateInWords | None = None) -> Sheet[Standing]:
    """For a page, which has no key to switch the bars, and so gives the guarantee a table of its own."""
    sheet = standings_sheet(standings, fate, drawn)
    if sheet.drawn is Basis.ESTIMATE:
        return replace(
            sheet, columns=[c for c in sheet.columns if c.basis is not Basis.GUARANTEE or c.priority < ASIDE]
        )
    rank, name, *figures, status = sheet.shown
    return replace(
        sheet,
        columns=[rank, replace(name, mark=None), *(column for column in figures if column.basis is drawn), status],
        leads=[lead for lead in sheet.leads if lead.basis is drawn],
    )


def at_the_end(standings: Standings) -> Basis:
    """The side that the result rests on."""
    return Basis.GUARANTEE if standings.certified else Basis.ESTIMATE


def _about(standings: Standings) -> list[Column[Standing]]:
    columns = [_AFFILIATION] if any(player.affiliation for player in standings) else []
    if standings.only:
        columns.append(Column("Overall", lambda player: str(player.rank), ">", tone="muted"))
    return columns


def _of_players(places: Places, fate: FateInWords, drawn: Basis) -> list[Column[Standing]]:
    standings = places.standings
    estimates = _estimates(standings)
    proofs = _proofs(standings, drawn) if standings.guaranteed_bounds else []
    if drawn is Basis.GUARANTEE:
        estimates = [
            replace(c, priority=ASIDE if c.role is Role.CHANCE else ASIDE + 1, cramped=None) for c in estimates
        ]
    else:
        proofs = [replace(c, priority=max(c.priority, ASIDE + 1 if c.bar else ASIDE)) for c in proofs]
    return [*_results(places), *places.figures(), *places.cut(), *estimates, *proofs, _status(standings, fate)]


def _results(places: Places) -> list[Column[Standing]]:
    standings = places.standings
    if standings.players and all(player.points is None for player in standings):
        return [replace(_RECORD, priority=AT_A_GLANCE)]
    points = replace(POINTS, short="Pts", meaning="From the stage before the bracket." if places.in_a_bracket else "")
    if not standings.guaranteed_bounds:
        return [points, _RECORD]
    # Where points decide nothing, the record says more in the same room.
    record = _RECORD if standings.tiers else replace(_RECORD, priority=2)
    return [replace(points, priority=AT_A_GLANCE, cramped=5), record]


def _estimates(standings: Standings) -> list[Column[Standing]]:
    least, most = elo_scale(end for player in standings for end in (player.elo_low, player.elo_high) if end is not None)

    def span(player: Standing) -> Span | None:
        if player.elo is None or player.elo_low is None or player.elo_high is None:
            return None
        low, dot, high = ((elo - least) / (most - least) for elo in (player.elo_low, player.elo, player.elo_high))
        return Span(low, dot if player.wins or player.draws or player.losses or standings.from_ratings else None, high)

    source = "the results and the ratings" if standings.from_ratings else "the results"
    elo = Column[Standing](
        "Elo",
        strength,
        ">",
        tone=tone_of,
        basis=Basis.ESTIMATE,
        role=Role.ELO,
        meaning=f"The range, or striped bar: where a model of {source} is 95% sure that the player’s strength lies, "
        "with no guarantee. Whoever is 200 ahead scores about 3 points in 4.",
        priority=3,
        width=max(len(str(least)), len(str(most))),
        long="Strength in Elo",
        brief=lambda player: "" if player.elo is None else f"{player.elo:.0f}",
        bar=Bar("strength in Elo", span, (str(least), str(most)), "strength"),
    )
    ranks = Column[Standing](
        "Ranks",
        attrgetter("shown_ranks"),
        ">",
        tone=tone_of,
        basis=Basis.ESTIMATE,
        meaning="The places that the player’s strength could plausibly deserve, by the same model.",
        priority=AT_A_GLANCE,
        cramped=2,
        width=_ranks_width(standings),
        long="Plausible ranks",
    )
    chance = chance_column("this player is the strongest", AT_A_GLANCE)
    if standings.tiers:
        chance = replace(chance, heading="Best", priority=2)  # not the chance of the tier beside it
        if standings.confidence:  # Where points decide the tiers, the model's chances of each would mislead.
            chance = _with_tier_chances(chance, len(standings.tiers))
    return [elo, ranks, chance]


def _proofs(standings: Standings, drawn: Basis) -> list[Column[Standing]]:
    known = {player.id for player in with_proved_ranks(standings)}
    meaning = f"The solid bar: guaranteed at {percent(standings.confidence or 0)} confidence to hold the expected score"
    meaning += ", subject to the notes above." if standings.notes else "."
    if not standings.tiers:
        meaning += " The verdict has a test of its own, so a player can go out while bars overlap."

    def proved(player: Standing) -> str:
        return "any" if player.proved_ranks and player.id not in known else spanning(player.proved_ranks)

    bounds = Column[Standing](
        "Bounds",
        attrgetter("shown_bounds"),
        name="bounds",
        tone="muted",
        basis=Basis.GUARANTEE,
        meaning=meaning,
        priority=4,
        width=9,
        long="Score a match",
        bar=Bar("score", lambda p: Span(p.low or 0, p.score, 1 if p.high is None else p.high)),
    )
    ranks = Column[Standing](
        "Proved",
        proved,
        ">",
        tone=lambda player: "" if player.id in known else "muted",
        basis=Basis.GUARANTEE,
        meaning="The ranks that are not ruled out, for all players at once.",
        priority=AT_A_GLANCE,
        width=_ranks_width(standings),
        long="Proved ranks",
        short="Ranks",
    )
    behind = Column[Standing](
        "Behind",
        least_behind,
        ">",
        basis=Basis.GUARANTEE,
        meaning="How far behind the best they are at least, in score a match.",
        priority=AT_A_GLANCE,
        width=5,
        long="Behind the best",
    )
    average = score_column(
        "The dot: the average result of the matches that count as evidence, from 0 for always losing to 1 for "
        "always winning.",
        estimated=False,
    )
    columns = [replace(average, basis=Basis.GUARANTEE, long="Average so far"), bounds]
    if known or drawn is Basis.GUARANTEE:
        columns.append(ranks)
    if any(player.behind for player in standings):
        columns.append(behind)
    return columns


def _ranks_width(standings: Standings) -> int:
    field = max((player.rank_range or (0, 0))[1] for player in standings) if standings.only and standings else 0
    last = max(field, len(standings))
    return len(spanning((last - 1, last)))


def _with_tier_chances(chance: Column[Standing], tiers: int) -> Column[Standing]:
    """Every tier's chance if there are few; otherwise that of the tier that the player stands in."""

    def cell(player: Standing) -> Cell:
        chances = enumerate(player.tier_chances or (), 1)
        shown = [(tier, chance) for tier, chance in chances if tiers <= _TIERS_SHOWN or tier == player.likely_tier]
        return [(f"{odds(chance):>5}", "" if tier == player.likely_tier else "muted") for tier, chance in shown]

    each = "".join(f"{f'T{tier}':>5}" for tier in range(1, tiers + 1))
    return replace(chance, short="There" if tiers > _TIERS_SHOWN else each, brief=cell)


def _status(standings: Standings, fate: FateInWords) -> Column[Standing]:
    status = Column("Status", fate, tone="muted", role=Role.STATUS, priority=AT_A_GLANCE)
    if standings.tiers:
        return replace(status, short="Tier", brief=_placed, width=9) if standings.confidence else status
    if standings.guaranteed_bounds:
        meaning = "How much of the case against the player is made. At 100% they are ruled out."
        status = replace(status, basis=Basis.GUARANTEE, meaning=meaning, priority=ALWAYS)
        return replace(status, short="Toward out", brief=partial(_toward_out, standings), width=10)
    brief = partial(_unless_in, standings)
    if standings.confidence or any(player.status == Status.WITHDRAWN for player in standings):
        return replace(status, brief=brief)
    return replace(status, brief=brief, priority=2 if any(map(brief, standings)) else IN_FULL)


def _placed(player: Standing) -> Cell:
    if player.placed_in_round is not None:
        return [("placed", "good")]
    if player.status != Status.ACTIVE:
        return player.status.value
    if player.tier is None:
        return [("in doubt", "warning")]
    return [("likeliest" if player.in_likeliest_tier else "by rank", "warning")]


def _toward_out(standings: Standings, player: Standing) -> Cell:
    if player.out_in_round is not None:
        return "out" if standings.in_free_order else f"round {player.out_in_round}"
    if player.status != Status.ACTIVE:
        return player.status.value
    evidence = player.evidence_against or 0
    return meter(evidence, 10, "bad" if evidence >= 0.7 else "primary")


def _unless_in(standings: Standings, player: Standing) -> str:
    """Nor does it repeat a heading, or the column of the cut."""
    if player.status != Status.ACTIVE:
        return player.status.value
    if player.contender or player.fate is Fate.MISSED_CUT or (standings.cut and player.cut_chance is not None):
        return ""
    if standings.cut or standings.stage > 1 or player.points is None:
        return "out"
    if player.sent_home:
        return "went home"
    return "" if standings.finished and player.fate is Fate.CANNOT_WIN else player.fate.value


def _group(places: Places, player: Standing) -> str:
    standings = places.standings
    heading = places.heading(player)
    if heading:
        return heading
    if player.likely_tier is not None:
        return f"Tier {player.likely_tier}"
    if player.status == Status.WITHDRAWN and (standings.tiers or standings.of_entries):
        return "Withdrawn"
    if player.contender or standings.confidence is None or not places.out_come_last:
        return ""
    if player.out_in_round is None:
        return "Withdrawn"
    return "Out" if standings.finished or player.sent_home else "Out, but still playing"


def about_the_bars(sheet: Sheet[Standing], standings: Standings) -> str:
    if sheet.bar is None or not sheet.rows:
        return ""
    if sheet.bar.basis is Basis.GUARANTEE:
        return f"solid bars are guaranteed, all together, at {percent(standings.confidence or 0)}"
    if standings.from_ratings:
        return "dashed bars are estimates, with the ratings, not guarantees"
    return "dashed bars are estimates, not guarantees"
