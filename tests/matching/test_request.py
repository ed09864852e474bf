import pytest

from ways.matching import request

TRACEBACK = """Traceback (most recent call last):
  File "/srv/aws/s3_bucket/report.py", line 8, in <module>
    sheet = openpyxl.load_workbook(path)
KeyError: 'total'"""
STACK = """TypeError: items.map is not a function
    at List (src/docker/List.tsx:14:9)
    at render (node_modules/react/index.js:3:1)"""


@pytest.mark.parametrize(
    "paste", [TRACEBACK, STACK, "2026-03-01 09:00:07 WARN lease expired\n" * 5000], ids=len
)
@pytest.mark.parametrize("form", ["{ask}\n{paste}", "{paste}\n\n{ask}", "{ask}\n```\n{paste}\n```"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_paste_is_told_from_the_words_around_it(paste, form, newline):
    found = request.read(form.format(ask="what is going on here?", paste=paste).replace("\n", newline))
    assert found.prose == "what is going on here?"
    assert paste[:20] in found.paste


def test_a_paste_may_begin_on_the_line_of_the_request():
    assert request.read(f"I get this: {STACK}").prose == "I get this:"


@pytest.mark.parametrize(
    "text",
    [
        "git push --force origin/main",
        "[PAY-12] add a migration for refunds",
        "do these:\n1. commit it\n2. open a pull request\n- [ ] then tag it",
        "look at\nsrc/db/schema.sql\nand add an index",
        "页面打不开\n请帮我看看\n谢谢",
        "Please think this through with care. " * 200 + "Then commit.",
    ],
    ids=len,
)
def test_what_a_person_writes_is_no_paste(text):
    assert request.read(text) == request.PromptParts(text)


@pytest.mark.parametrize(
    "text", ["yes", "Yes, do that.", "ok go ahead", "sounds good!", "ja bitte", "option 2"]
)
def test_an_assent_is_known(text):
    assert request.is_assent(text)


@pytest.mark.parametrize(
    "text", ["", "no", "thanks", "great, thanks", "yes, but rename it first", "do that?"]
)
def test_anything_more_or_less_is_no_assent(text):
    assert not request.is_assent(text)


@pytest.mark.parametrize(
    ("assent", "reply", "offer"),
    [
        ("yes", "The tests pass. Want me to commit this?", "commit this"),
        ("yes", "Is a migration the right thing here?", "Is a migration the right thing here"),
        ("2", "Next:\n1. Tag a release\n2. Open a pull request\nWhich one?", "Open a pull request"),
        ("ok", "I have committed the change.", ""),
    ],
)
def test_an_assent_takes_up_only_what_was_offered(assent, reply, offer):
    assert request.accepted(assent, reply) == offer
