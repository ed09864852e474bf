import pytest

from ways.shell.options import parse


@pytest.mark.parametrize("line", ["-m x", "-mx", "-m=x", "-am x", "-amx", "--message x", "--message=x"])
def test_a_value_is_found_however_it_is_spelled(line):
    parsed = parse(["a", *line.split(), "b"], ("-m", "--message"))
    assert parsed.values("-m", "--message") == ["x"]
    assert parsed.operands == ("a", "b")


def test_a_cluster_has_each_of_its_letters_unless_the_program_has_no_clusters():
    assert parse(["-rf"]).has("-f")
    assert not parse(["-refresh"], clusters=False).has("-f")
    assert parse(["-lock=false"], clusters=False).values("-lock") == ["false"]


def test_all_after_two_dashes_are_operands():
    parsed = parse(["main", "--", "-f", "-"])
    assert (parsed.operands, parsed.dashes, parsed.has("-f")) == (("main", "-f", "-"), 1, False)
    assert parse(["main"]).dashes is None


def test_an_unknown_word_stays_unknown():
    parsed = parse(["-n", None, None], ["-n"])
    assert (parsed.values("-n"), parsed.operands) == ([None], (None,))
