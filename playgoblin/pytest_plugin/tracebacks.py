"""Makes a failed step's traceback end at the user's line."""

from types import TracebackType

from playgoblin.errors import GoblinError

_NOT_THE_USERS = ("playgoblin", "contextlib")


def end_at_the_test(error: BaseException) -> None:
    """Drops PlayGoblin's frames from an error that was written for the user. A fault of ours keeps them."""
    last_of_the_user: TracebackType | None = None
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_globals.get("__name__", "").partition(".")[0] not in _NOT_THE_USERS:
            last_of_the_user = entry
        entry = entry.tb_next
    if last_of_the_user and isinstance(error, GoblinError):
        last_of_the_user.tb_next = None
