import pytest
from support.forms import signed_rows


@pytest.fixture
def even():
    return signed_rows([24] * 11)
