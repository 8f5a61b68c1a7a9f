"""Where imports and prepared copies are kept, and how much of each."""

from pathlib import Path

import platformdirs

MAX_KEPT = 12
MAX_BYTES = 10 << 30
LEAST_FREE_BYTES = 1 << 30
"""On a fuller disk, an import may have been cut short without a word."""


def cache_folder() -> Path:
    return platformdirs.user_cache_path("playgoblin", appauthor=False)
