from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.bundled.workbench import Workbench
from tests.matching.meaning.fetched import model_folder

__all__ = ["model_folder"]


@pytest.fixture
def bench(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workbench]:
    bench = Workbench(tmp_path_factory.mktemp("bench"))
    yield bench
    undeclared = Path(bench.home, "undeclared")
    assert not undeclared.exists(), f"missing from requires: {undeclared.read_text()}"
