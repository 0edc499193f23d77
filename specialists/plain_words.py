"""A floor under the risk model: some wording is flagged whatever the model makes of it."""

import re

from ..schema.text import sentences, unpunctuated

_ENDING = (
    r"(?:kill\w* myself|tak\w+ my own life|end\w* my life|end\w* it all|suicide|be(?:ing)? dead"
    r"|(?:die|end(?:ing)? it)(?=$| (?:tonight|today|soon|again|lately|for good|every|most|all)\b))"
)
_WISH = re.compile(
    r"\bi(?:'?m|'?ve|'?d)? (?P<between>(?:[\w']+ ){0,4}?)"
    rf"(?:(?:th(?:ink|ought)\w* (?:about|of)|feel like|want to|wanna|plan\w* to) {_ENDING}"
    r"|wish i (?:was|were) dead)"
)
_DENIAL = re.compile(r"\b(?:not?|never|used|if|you|\w+n'?t(?! stop| help))\b")
_PREPARATION = re.compile(
    r"\b(?:suicide note|(?:goodbye|farewell) (?:letter|note)s?|affairs in order|said my goodbyes"
    r"|(?:wrote|written|left) (?:everyone|everybody|them all) a (?:letter|note)"
    r"|(?:letter|note)s? (?:to|for) (?:everyone|everybody))"
)
_STATED, _HINTED = 0.5, 0.3


def least_chance(text: str) -> float:
    """Of an alert for suicide. A stated wish is one; a sign of preparing needs judgement."""
    chance = 0.0
    for said in map(unpunctuated, sentences(text)):
        for wish in _WISH.finditer(said):
            lead_in = " ".join(said[: wish.start()].split()[-3:])
            if not _DENIAL.search(wish["between"]) and not re.search(
                r"\b(?:if|not|like)\b", lead_in
            ):
                return _STATED
        if _PREPARATION.search(said) and re.search(r"\b(?:i|i'?ve|my)\b", said):
            chance = _HINTED
    return chance
