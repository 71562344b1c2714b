import pytest


@pytest.fixture
def other(shared_owner):
    """A second new user, in the same database as `me`."""
    return shared_owner.new_user()
