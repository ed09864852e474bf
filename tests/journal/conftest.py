import pytest

from tests.journal.desk import Desk


@pytest.fixture(params=[{}, {"WAYS_NO_DAEMON": "1"}], ids=["daemon", "alone"])
def desk(box, request):
    return Desk(box, request.param)
