"""The marks of a report that something is broken, in a person's words and in what they pasted."""

import math
import re
from itertools import pairwise

from ways.matching.meaning import words
from ways.matching.request import PromptParts, ends

EDGE = 400  # characters read at each end of the prose, and of the paste

_NOT = r"(?:not|n't|nt|never|no longer|cannot)"
_IN_PROSE = {
    "does_not_work": rf"{_NOT} (?:\w+ ){{0,2}}(?:work|load|start|run|open|connect|respond|compil|build|help)",
    "does_not_show": rf"{_NOT} (?:\w+ ){{0,2}}(?:show|appear|display|render|see|seeing|visible|updat|chang"
    r"|sav|trigger|fir|find|found|get|return|receiv|click|log|populat|appl|fix)",
    "nothing_happens": r"\bnothing (?:\w+ )?(?:happen|show|chang|appear)|\bno (?:effect|change|output|data"
    r"|luck|response|result)|\b(?:blank|empty|missing|disappear|gone)",
    "breaks": r"\b(?:broke|crash|hang(?:s|ing)|stuck|freez|froze|segfault|panics|times out|timed out|glitch"
    r"|flicker|infinite loop|stopped working|regress|blows up|dies)",
    "fails": r"\bfail(?:s|ed|ing)\b|\bthrows\b|\bthrowing\b",
    "error": r"error|exception|\bbugs?\b|\btraceback|\bstack ?trace|\b(?:40[0-5]|50[0234])\b",
    "gets_error": r"\b(?:get|getting|got|see|seeing|gives?|shows?|have|having|this|these|same|another|new"
    r"|following|still) (?:\w+ ){0,3}(?:error|exception|issue|problem|bug|warning)",
    "wrong": r"\b(?:wrong|incorrect|unexpected|weird|strange|twice|undefined|nan\b|not (?:right|correct))",
    "still": r"\bstill\b|\bagain\b|\bany ?more\b|\bkeeps\b|\bpersists|\bsame (?:thing|result)",
    "asks_why": r"\bwhy (?:is|are|does|do(?! you| we)|did(?! you| we)|am|can'?t|won'?t|would)|\bwhy\W*$",
    "asks_cause": r"\bwhat(?:'s| is| went)? (?:wrong|going on|happen)|\binvestigat|\bfigure out|\bfind out"
    r"|\bany ideas?\b|\b(?:the|a) (?:issue|problem)\b",
    "asks_debugging": r"\bdebug(?:ging)?\b(?! (?:log|flag|mode|out|print|stat|info|mess))|\bdiagnos"
    r"|\broot cause|\btroubleshoot|\b(?:have|is|found|there's) a bug",
    "asks_fix": r"\bfix",
    "when_i": r"\b(?:when|after|if) (?:i|we) \w+|\bbut (?:it|the|i|now|when)\b",
    "is_mended": r"\b(?:works|worked|working) (?:now|fine|great|well)|\bthat (?:worked|fixed)|\bit work[se]"
    r"|\bno (?:more )?errors|\bis (?:gone|fixed)",
    "about_handling": r"\berror[ -](?:handl|messag|stat|pag|cod|typ|class|bound|text|bar|log)|\bhandle "
    r"|\bif (?:\w+ ){1,3}fails|\bshould (?:fail|throw)|\bbug (?:report|track)|\bdebug (?:log|flag|mode|out)",
    "about_lint": r"\blint|\btypo|\btype ?(?:error|check)|\beslint|\bformatting",
    "orders_change": r"^\W*(?:(?:please|ok|now|can you|let'?s)\W+)*(?:add|create|make|implement|write|update"
    r"|remove|rename|change|move|use|commit|refactor)\b",
}
# One line or two for each language. They stand in for the English words that the fit knows best.
_FAILS_ELSEWHERE = r"""
    (?:funktionier|klapp|geh|läuf|läd|start|öffne|reagier|stimm|erschein)\w*\ (?:\w+\ ){0,4}nicht
    | nicht\ (?:\w+\ ){0,2}(?:angezeigt|geladen|funktion|gefunden) | kaputt | stürzt | absturz | abgestürzt
    | fehlgeschlagen | schlägt\ (?:\w+\ ){0,3}fehl | passiert\ nichts | hängt\ sich
    | \bno\ (?:\w+\ )?(?:funciona|carga|arranca|aparece|compila|abre|responde|anda) | \bfalla | se\ cuelga
    | dejó\ de\ funcionar | está\ rot[oa] | se\ rompi | sigue\ (?:sin|fallando)
    | n[ãa]o\ (?:\w+\ )?(?:funcion|carreg|aparec|abr|inici|rod) | quebr(?:ou|ad) | \bfalh(?:a|ou) | travou
    | (?:marche|fonctionne|charge|démarre|affiche|compile)\w*\ (?:toujours\ )?(?:pas|plus) | \bplante\b
    | échou | \bcassé | \bnon\ (?:si\ )?(?:funziona|parte|carica|compila|avvia|apre) | fallisce | si\ blocca
    | (?:werkt|start|laadt)\ (?:\w+\ ){0,3}niet | kapot | mislukt | (?:funkar|fungerar|virker)\ (?:inte|ikke)
    | nie\ (?:działa|uruchamia|ładuje|wyświetla) | nefunguje | ei\ toimi | nem\ működik | nu\ (?:merge|funcț)
    | çalışmıyor | açılmıyor | çöküyor | (?:tidak|gak|nggak)\ (?:berfungsi|jalan|muncul|bekerja) | \bgagal
    | không\ (?:hoạt\ động|chạy|hiển\ thị) | bị\ lỗi | δεν\ (?:λειτουργεί|δουλεύει)
    | не\ (?:работа|запуска|загружа|открыва|отобража|собира|працю) | падает | сломал | вылета | зависа
    | 报错 | 報錯 | 出错 | 崩溃 | 崩潰 | 不工作 | 不起作用 | 不生效 | 没有?反应 | 失败 | 失敗 | 打不开
    | 卡住 | 不显示 | 无法 | 無法 | 还是不 | 不能用 | 動かな | 動きません | 動作しな
    | されな[いく] | されません | 落ち[るまた]
    | クラッシュ | 起動しな | エラー(?:が|にな) | 안\ ?(?:돼|되|됩|나와|나옵) | 작동(?:하지|이\ 안) | 실패
    | (?:오류|에러)가 | لا\ يعمل | لا\ تعمل | کار\ نمی | לא\ עובד | काम\ नहीं | नहीं\ चल | ไม่ทำงาน | ใช้ไม่ได้
"""  # noqa: RUF001
_ERROR_ELSEWHERE = r"""
    fehler(?!be) | erreur | \berro\b | \berrore | \bfout(?:melding)?\b | błąd | \bchyb[au] | \bhata\b | ошибк
    | помилк | 错误 | 錯誤 | エラー | 오류 | 에러 | خطأ | שגיאה | \blỗi | \bfalsch
    | (?:sale|da)\ (?:un|este)\ error
"""
_IN_PASTE = {
    "pasted_trace": r"traceback \(|\n\s*at \S+.*:\d+|file \".*\", line \d|goroutine \d|panicked at|panic:",
    "pasted_error": r"(?:error|exception|fatal)(?:\[\w+\])?[:\]]|\berr!|uncaught|\berror\b.*\d|segmentation",
    "pasted_failure": r"\bfail|\bcannot\b|\bcould not|\bunable to|not found|denied|refused|no such"
    r"|timed? ?out|exit (?:code|status):? [1-9]|\b(?:40[0-5]|50[0234])\b",
    "pasted_lint": r"lint|\bts\d{4}|\bmypy|\bruff\b|is not assignable|unused",
}
_PROSE = {name: re.compile(source) for name, source in _IN_PROSE.items()}
_PASTE = {name: re.compile(source) for name, source in _IN_PASTE.items()}
_ELSEWHERE = {
    "fails_in_another_language": (re.compile(_FAILS_ELSEWHERE, re.VERBOSE), "it is not working"),
    "error_in_another_language": (re.compile(_ERROR_ELSEWHERE, re.VERBOSE), "error"),
}
_WORD = re.compile(r"[a-z']+|\?")


def of(request: PromptParts) -> dict[str, float]:
    """The named cues that are present, and the prose's words and pairs of words, each after a `+`."""
    written = words.plain(ends(request.prose, EDGE)).split()
    prose = " ".join(word for word in written if "/" not in word or not word.isascii())  # without paths
    paste = ends(request.paste, EDGE).lower()
    # A long text holds some cues by chance.
    in_prose = (1 + len(prose) / 200) ** -0.5
    found = {"length": math.log1p(len(prose)) / 4}
    for name, (regex, in_english) in _ELSEWHERE.items():
        if regex.search(prose):
            found[name] = in_prose
            prose += f" {in_english}"
    for regexes, text, worth in ((_PROSE, prose, in_prose), (_PASTE, paste, 1.0)):
        for name, regex in regexes.items():
            if regex.search(text):
                found[name] = worth
    if paste:
        found["has_paste" if prose else "only_paste"] = 1.0
    return found | _phrases(prose)


def _phrases(prose: str) -> dict[str, float]:
    stems = [words.stem(word) for word in _WORD.findall(prose.replace("n't", " not"))]
    phrases = {*stems, *map("+".join, pairwise(stems))}
    worth = 1.2 / math.sqrt(len(phrases) + 4)
    return {f"+{phrase}": worth for phrase in sorted(phrases)}
