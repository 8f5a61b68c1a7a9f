class GoblinError(Exception):
    """Wrong usage or unreadable input. The message is written for the user and names the cause."""


class EngineMissingError(GoblinError):
    """The engine that a game needs is not installed."""


class NoOldBuildError(GoblinError):
    """There is no earlier build to compare with. The message says why, and what to do."""


class NothingPlayedError(Exception):
    """A limit left no time for a run."""


class StoppedError(Exception):
    """The user ended the work, so what it had begun says nothing."""


class StepError(GoblinError):
    """A game could not be driven as a step says. The message tells what it did or showed instead."""
