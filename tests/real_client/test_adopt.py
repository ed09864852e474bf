"""The skill that `ways install` adds."""


def test_the_skill_gives_the_model_the_text_that_the_command_prints(client):
    printed = client.ways("author", "adopt").stdout
    run = client.run("/ways:adopt")
    assert run.first_seen(printed.strip().splitlines()[-1]) == 0
    assert client.run("hello").first_seen("measure the saving") is None, "it costs nothing until it is called"
