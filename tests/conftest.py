from itertools import count

import pytest

from tests.helpers import write_run


@pytest.fixture
def run(tmp_path):
    """Writes a run folder with a name of its own."""
    numbers = count(1)
    return lambda events, *args, **kwargs: write_run(
        tmp_path / "runs" / f"r{next(numbers)}", events, *args, **kwargs
    )
