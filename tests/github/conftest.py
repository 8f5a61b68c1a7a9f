import pytest

from tests.github.runner import Runner
from tests.github.stand_in import GitHub


@pytest.fixture
def github():
    server = GitHub()
    yield server
    server.close()
    assert server.complaints == []


@pytest.fixture
def runner(tmp_path, github):
    return Runner(tmp_path, github)
