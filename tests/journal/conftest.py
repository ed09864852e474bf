import pytest

from tests.journal.desk import KINDS, desk_of_kind


@pytest.fixture(params=KINDS)
def desk(box, request):
    return desk_of_kind(box, request.param)
