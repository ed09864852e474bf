# ruff: noqa: RUF001
import random

import pytest

from tests.matching.test_triggers import fires
from ways.catalog.regex import Text, compile_regex


@pytest.mark.parametrize(
    ("pattern", "hits", "misses"),
    [
        (r"\bмиграция\b", ["Миграция", "нужна миграция, да", "миграция\nx"], ["иммиграция", "миграция2"]),
        (r"\bsécurité\b", ["la SÉCURITÉ."], ["insécurité", "sécurités"]),
        (r"\bcaf\b", ["é caf"], ["café", "cafe\u0301"]),
        (r"\bमदद\b", ["मदद करो"], ["मददगार", "मददी"]),
        (
            r"\b배포\b",
            ["배포", "배포를 해줘", "지금 배포해줘", "배포에서는", "v2배포"],
            ["재배포", "배포판", "배포이력"],
        ),
        (r"\b部署\b", ["请部署到生产"], ["部分署名"]),
        (r"\bデプロイ\b", ["本番にデプロイして"], []),
        (r"\bgit\b", ["用git提交", "git을 써", "⚠️git é", "בgit"], ["用github提交", "égit"]),
        (r"\Wgit[^\w]", ["用git提交"], ["égité"]),
        (r"миграц\w+ баз", ["миграция базы"], ["миграц базы"]),
        (r"да\Wнет", ["да-нет", "да\nнет"], ["даинет"]),
        (r"^[\w.-]+$", ["файл-1.py"], ["файл 1"]),
        (r"^[^\W\d]{3}$", ["три"], ["тр1", "тр-"]),
        (r"^а[\W_]б", ["а_б", "а—б"], ["абб"]),
        (r"\Bграц\B", ["миграция"], ["грация"]),
        (r"(?m)^да\b$", ["нет\nда\nнет"], ["нет да\n"]),
        (r"(?m)^$|\bда\b", ["нет\n\nнет"], ["нет\nнет"]),
        (r"\b\Qа.б\E\b", ["а.б"], ["ахб"]),
        (r"\<word\>", ["a word.", "<word>"], ["sword", "words"]),
        (r"\<(да|нет)\>", ["ну да"], ["дата"]),
        (r"\b{start}word\b{end}", ["a word"], ["sword", "words"]),
        (r"\b{start-half}-x\b{end-half}", ["a -x"], ["a-x", "-xy"]),
        (r"List\<T\>|=\>|[\<]y", ["List<T>", "a => b", "<y"], ["ListT", "a =b", "y"]),
    ],
)
def test_words_have_edges_in_every_script(pattern, hits, misses):
    fired = [text for text in hits + misses if fires(f"pattern: '{pattern}'", "prompt", prompt=text)]
    assert fired == hits


def test_every_regex_key_knows_the_same_words():
    assert fires(r"files: \bотчёт\b", file="/project/docs/отчёт.md")
    assert fires(r"content: \bпароль\b", file="/project/a", content="пароль = 1")
    assert fires(r"output: \bошибка\b", "post", tool="Bash", output="ошибка: нет")
    assert fires(r"commands: \bсборка\b", command="make пересборка é=сборка сборка")
    assert not fires(r"commands: \bсборка\b", command="make пересборка é=сборка")


def test_marks_change_nothing_for_ascii_words():
    """Beside a distant letter that calls for marks, a match is where RE2 alone puts it."""
    chosen = random.Random(1)
    atoms = [
        *"ab1_;!# .",
        r"\w",
        r"\W",
        r"\s",
        r"\n",
        "[^a]",
        r"[^\w;]",
        r"[\W1]",
        r"[a\w-]",
        "(a|;)",
        "[]a]",
    ]
    edges = ["", "", r"\b", r"\B", "(?m:^)", "(?m:$)", "$"]
    for _ in range(400):
        parts = [chosen.choice(atoms) + chosen.choice(["", "+", "{2}"]) for _ in range(chosen.randint(1, 3))]
        regex = compile_regex(r"(?:\b|\B)" + "".join(chosen.choice(edges) + part for part in [*parts, ""]))
        for _ in range(10):
            tail = "".join(chosen.choices("ab1_;!# \n\n", k=8))
            expected = regex.span(Text.of(f"zz {tail}"), 3)
            assert regex.span(Text.of(f"é {tail}"), 3) == expected, (regex.source, tail)
