"""The model, fetched once into the repository's ignored cache folder."""

from pathlib import Path

import pytest

from ways.base import files
from ways.base.errors import WaysError
from ways.matching.meaning import model

CACHE = Path(__file__).parents[3] / ".cache/tests"


@pytest.fixture(scope="session")
def model_folder():
    CACHE.mkdir(parents=True, exist_ok=True)
    with pytest.MonkeyPatch.context() as patch, files.locked(CACHE / "model"):
        patch.setenv("XDG_CACHE_HOME", str(CACHE))
        try:
            return model.fetch()
        except WaysError as error:
            pytest.skip(str(error))
