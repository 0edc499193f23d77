"""A simple reflection built from a client's own words, for a suggested rewording."""

import re

from ..schema.text import words

_TO_SECOND_PERSON = {
    "i am": "you are", "i was": "you were", "i wasn't": "you weren't", "i'm": "you're",
    "i've": "you've", "i'd": "you'd", "i'll": "you'll", "i": "you", "me": "you", "my": "your",
    "mine": "yours", "myself": "yourself",
}  # fmt: skip
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_TO_SECOND_PERSON)})(?![\w'])", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:(?:and|but|so|well|yeah|yes|no|okay|oh|um|uh|like|i mean|you know|i guess)\b[, ]*)+", re.I
)
_FILLER = re.compile(r",? (?:u[mh]|you know,|i mean,|like,|actually(?=[,.]))[,]?(?=[ .])", re.I)
_STUTTER = re.compile(r"\b([\w']+)(?:- ?\1\b)+", re.IGNORECASE)
_PLAIN_STATEMENT = re.compile(r"[A-Za-z' ,]+\.")
# Only wishes and feelings: said back, "I'm a bad mother" would be an insult.
_WISH_OR_FEELING = re.compile(
    r"I(?: (?:just|really|do|still))*(?: (?:don't|didn't)(?: really)?)? "
    r"(?:want|wanna|wish|like|enjoy|miss|worry|hope|see|fe(?:el|lt) (?!like)|have (?:the )?time)"
    r"|I(?:'d| would) (?:\w+ )?(?:like|love)"
    r"|I(?:'m| am| was) (?:\w+ )?(?:worried|scared|afraid|frightened|nervous|tired|ready|not sure)"
)
# Said back as they are, these would be orders.
_DUTY = re.compile(r"I(?: (?:just|really|do|probably))* (?:need to|should|have to|ought to)\b")
_UNTURNABLE = frozenset(
    "you your you're you've we we're we've us our said thought am was die dead kill hurt live "
    "useless worthless stupid fat ugly lazy failure burden".split()
)
_REFLECTED_WORDS = range(4, 19)


def reflect(statement: str) -> str | None:
    """ "I want my life back." as "You want your life back."; None unless that is safe to do."""
    fluent = _STUTTER.sub(r"\1", statement.replace("’", "'").strip())
    plain = _FILLER.sub("", _OPENING.sub("", fluent))
    is_duty = _DUTY.match(plain)
    if (
        not (is_duty or _WISH_OR_FEELING.match(plain))
        or not _PLAIN_STATEMENT.fullmatch(plain)
        or len(words(plain)) not in _REFLECTED_WORDS
        or plain.count(",") > 1
        or (is_duty and " like " in plain)
        or not _UNTURNABLE.isdisjoint(words(_FIRST_PERSON.sub("", plain)))
    ):
        return None
    turned = _FIRST_PERSON.sub(lambda match: _TO_SECOND_PERSON[match[0].lower()], plain)
    return f"You feel {turned}" if is_duty else turned.capitalize()[0] + turned[1:]
