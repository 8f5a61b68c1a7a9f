"""When a run first showed each feature."""

from collections.abc import Iterator

from playgoblin.analysis.derived.behaviours import behaviours_shown, earliest
from playgoblin.analysis.derived.features import Feature, block_features, text_features
from playgoblin.protocol.events import CodeReached, RuleNeared, ScreenRead, Text
from playgoblin.protocol.run import Run


def first_seen(run: Run) -> dict[Feature, float]:
    """Gives each feature's game time. Tiles are too many, and `coverage` keeps them packed."""
    return earliest(_shown(run))


def _shown(run: Run) -> Iterator[tuple[Feature, float]]:
    for feature, t in behaviours_shown(run):
        if feature.kind != "function":  # Its first block stands for it.
            yield feature, t
    blocks = block_features(run.code)
    for reached in run.of(CodeReached):
        yield from ((blocks[block], reached.t) for block in reached.data.blocks if block in blocks)
    for shown in run.of(Text):
        yield from ((feature, shown.t) for feature in text_features(shown.detail))
    for read in run.of(ScreenRead):
        yield Feature("layout", read.detail), read.t
        yield from ((feature, read.t) for text in read.data.texts for feature in text_features(text))
    for neared in run.of(RuleNeared):
        yield Feature("rule", neared.detail, rank=neared.data.rank), neared.t
