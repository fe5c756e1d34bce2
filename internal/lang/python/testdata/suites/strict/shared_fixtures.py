import pytest


@pytest.fixture(scope="session")
def visits():
    return []
