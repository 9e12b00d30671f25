import pytest

from bandit_utils.notebook import runner


@pytest.fixture(scope="module", autouse=True)
def short_budget():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "CELL_SECONDS", 2)
        yield
