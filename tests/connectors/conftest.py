import pytest

from tests.support.google import Google
from tests.support.notion import Notion


@pytest.fixture
def google():
    with Google() as stand_in:
        yield stand_in


@pytest.fixture
def notion():
    with Notion() as stand_in:
        yield stand_in


@pytest.fixture
def newcomer(start, google, notion):
    """The owner of a Sayso that is pointed at the stand-ins, with nothing connected."""
    return start(**google.variables, **notion.variables)


@pytest.fixture
def connected(newcomer, google, notion):
    google.connect(newcomer)
    notion.connect(newcomer)
    return newcomer
