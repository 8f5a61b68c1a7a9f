"""Tells a death from the other things that put a player elsewhere, such as a door or a victory."""

from playgoblin.analysis.derived.laws.courses import LAG_S, Course, courses_of
from playgoblin.protocol.run import Run

HURT_WITHIN_S = 15.0


def death_at(run: Run, t: float) -> str:
    """Describes the number that ran out just then and was filled again. Empty if none on screen did."""
    courses = courses_of(run)
    for variable in courses.variables:
        if _has_run_out(variable, t) and (shown := courses.showing(variable)) and _stays_in_view(shown, t):
            name, (low, full) = run.variables.shown(
                variable.name, [variable.at(t - LAG_S), variable.at(t + LAG_S)]
            )
            return f"`{name}` ran out and went from {low} back to {full}"
    return ""


def _has_run_out(variable: Course, t: float) -> bool:
    """Its last loss is seldom read, since the game fills it again in the same frame."""
    earlier = [
        variable.at(t - HURT_WITHIN_S),
        *(value for _, value in variable.changes(t - HURT_WITHIN_S, t + LAG_S)),
    ]
    values = [value for value in earlier if value is not None]
    if len(values) < 3:
        return False
    *_, before, last, full = values
    return last < before <= full and last <= before - last and variable.at(t + LAG_S) == full


def _stays_in_view(shown: Course, t: float) -> bool:
    """That of a beaten enemy goes, even if the game makes it ready for the next fight."""
    return shown.at(t + 2 * LAG_S) is not None
