"""What `simulate` and `plan` print when the question is a whole ranking: tiers, or peer grading."""

from dataclasses import fields

from tourney.domain.wording import count
from tourney.simulation.peer_study import PeerPlan, PeerStudy
from tourney.simulation.study import Estimate
from tourney.simulation.tier_study import TierPlan, TierStudy


def study_record(study: TierStudy | PeerStudy) -> dict[str, object]:
    """Flat, with each estimate's standard error beside it."""
    record: dict[str, object] = {}
    for field in fields(study):
        value = getattr(study, field.name)
        if isinstance(value, Estimate):
            record |= {
                field.name: round(value.value, 6),
                f"{field.name}_standard_error": round(value.standard_error, 6),
            }
        else:
            record[field.name] = value
    return record


def tier_lines(study: TierStudy) -> dict[str, str]:
    return {
        "Tiers wholly right": share(study.wholly_right),
        "Players misplaced": _number(study.misplaced),
        "Tiers certified": share(study.certified),
        "Rounds": f"{study.rounds_median:,}",
        "Matches": f"{study.matches_median:,}",
    }


def peer_lines(study: PeerStudy) -> dict[str, str]:
    lines = {
        "Entries in a bundle": f"{study.bundle:,}",
        "Pairs in the wrong order": share(study.wrong_pairs),
        "Best entry first": share(study.best_first),
    }
    return lines if study.coverage is None else lines | {"Ranges that hold the rank": share(study.coverage)}


def report(title: str, runs: int, lines: dict[str, str]) -> str:
    width = max(map(len, lines)) + 2
    figures = (f"{label:<{width}}{text}" for label, text in lines.items())
    return "\n".join([title, f"Estimates from {count(runs, 'run')}, ± one standard error", "", *figures])


def tier_plan_table(plan: TierPlan) -> str:
    lines = [f"{'Format':<8}{'Misplaced':>14}{'Wholly right':>15}{'Certified':>15}{'Matches':>10}"]
    for row in plan.rows:
        study = row.study
        lines.append(
            f"{row.label:<8}{_number(study.misplaced):>14}{share(study.wholly_right):>15}"
            f"{share(study.certified):>15}{study.matches_median:>10,}"
        )
    return "\n".join(lines)


def peer_plan_table(plan: PeerPlan) -> str:
    lines = [f"{'Bundle':>6}{'Pairs in the wrong order':>28}{'Best entry first':>20}"]
    lines += [f"{s.bundle:>6}{share(s.wrong_pairs):>28}{share(s.best_first):>20}" for s in plan.studies]
    return "\n".join(lines)


def share(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ± {100 * estimate.standard_error:.1f}"


def _number(estimate: Estimate) -> str:
    return f"{estimate.value:.2f} ± {estimate.standard_error:.2f}"
