"""How often a night meets a fault, over its seeds. One seed's success may be luck."""

SEEDS = 4
"""The runs of a night's first wave, none of which learns from another."""
MOST_SEEDS = 3


def seeds_that_met(findings, night):
    """A run that is launched again keeps its seed, and so counts once."""
    seeds = {run["id"]: run["seed"] for run in night.report["runs"]}
    return {seeds[run] for finding in findings for run in finding["runs"]}
