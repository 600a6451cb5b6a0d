import pytest


@pytest.fixture(autouse=True)
def _always(in_empty_folder):
    """Tests here name their files by relative paths."""
