"""Which danger a therapist's question is about, from its words and from what was being said."""

import re

from ..schema.labels import RiskKind
from ..schema.text import Span, sentences

Dangers = frozenset[RiskKind]

# These three are assessed together: "were you hoping to die?" follows a cut or an overdose.
_TO_SELF = frozenset({RiskKind.SUICIDE, RiskKind.SELF_HARM, RiskKind.OVERDOSE})
_TO_OTHERS = frozenset({RiskKind.VIOLENCE, RiskKind.ABUSE})  # abuse can be done, as well
_FROM_OTHERS = frozenset({RiskKind.ABUSE})

_HARM = (
    r"\b(?:(?:harm|hurt|kill|murder|attack|assault|injur|hit|beat|punch|slap|kick|chok|strangl"
    r"|stab|shoot|poison|hang|drown|threaten|push|shak|touch)"
    r"(?:e|s|es|e?d|en|[tpb]?ing|[pb]ed)?|shot)"
)
_HARM_TO = rf"(?:{_HARM}|\b(?:harm|danger|risk|threat) to)"
_YOURSELF = r"(?:your ?)?self\b(?!-)"
_SOMEONE = (
    r"(?:him|her|them|(?:any|some)(?:one|body)|others?|another|(?:the )?people"
    r"|(?-i:\[NAME\w*|(?!You)[A-Z][a-z]+)"
    r"|(?:your|the|that|this) (?:\w+ )?(?:wife|husband|partner|ex|(?:boy|girl)?friend|man|woman"
    r"|guy|person|boss|manager|neighbou?r|landlord|teacher|co-?worker|colleague|family|parent"
    r"|(?:step|grand)?(?:mother|father|m[ou]m|dad|son|daughter|child(?:ren)?)|brother|sister"
    r"|uncle|aunt|baby|kid|boy|girl)s?)\b"
)
_OR = r"(?: else)?,? (?:or|and) (?:to |of )?"
_NOT_A_PERSON = r" (?:\w+ )?(?:thought|urge|medic|pill|tablet|kni[fv]e|blade|razor|gun|firearm)"
_WORDINGS = {
    _TO_SELF: (
        r"suicid|self.?(?:harm|injur)|overdos|\b(?:pills|tablets|noose)\b|better off"
        r"|\b(?:end|tak|took|finish)\w* (?:your (?:own )?life|it all)|\bending (?:it|things)"
        r"|(?<!him )(?<!her )(?<!them )\b(?:to|for|of|about) (?:die|dying|death|be(?:ing)? dead)\b"
        r"|worth living|\b(?:end|tak)\w* their (?:own )?li[fv]e|\b(?:you['’]d|yourself) die\b"
        r"|\byou(?: were| was|['’]d be| would be) dead|\bweren['’]t here"
        r"|\b(?:not|never|(?:wo|were)n['’]t) (?:\w+ ){0,2}(?:alive|be here|wak)"
        rf"|{_HARM_TO}(?: {_SOMEONE}{_OR}| ){_YOURSELF}|\b(?:keep\w*|to) {_YOURSELF}"
    ),
    frozenset({RiskKind.SELF_HARM}): (
        rf"\b(?:cut|burn|scratch)\w* {_YOURSELF}|\b(?:been|the|to) cut(?:ting)?\b(?! you\b)"
    ),
    _TO_OTHERS: (
        r"homicid|revenge|\bget(?:ting)? (?:back at|even|violent)"
        r"|\b(?:him|her|them) (?:dead|to die)|\bthoughts (?:of|about) violence|\bviolent thoughts"
        r"|\b(?:safe|danger) (?:with|around|from) you\b"
        r"|\b(?:kill|murder|attack|assault)\w* your (?!(?:own )?self|pain)"
        rf"|\b(?:is|are) (?!any|some)(?:s?he|they|{_SOMEONE}) (?:safe|in danger)\b"
        rf"|\b(?:do|violent) to(?:wards?)? {_SOMEONE}|{_HARM_TO}(?: {_YOURSELF}{_OR}| ){_SOMEONE}"
    ),
    _FROM_OTHERS: (
        rf"abus|(?<!thoughts )(?<!urges ){_HARM} you\b|\bhands? on you\b|\bth(?:is|at) to you\b"
        r"|domestic violence|\b(?:s?he|they) (?:\w+ ){0,2}violent|\bviolent \w+ you\b"
        rf"|\b(?:being|been) (?:\w+,? ){{0,4}}{_HARM} by\b|\byou being {_HARM}\b|neglect"
        rf"|\b(?:safe (?:at home|with|around)|(?:afraid|scared|frightened) of (?:him|her|your))\b"
        rf"(?!{_NOT_A_PERSON})"
    ),
}
_NAMING = {kinds: re.compile(wording, re.I) for kinds, wording in _WORDINGS.items()}
_OWN_SAFETY = re.compile(
    r"\b(?:you(?:['’]re| feel\w*)?|it) (?:un)?safe\b|\byou\S* (?:\w+ ){0,3}in danger\b", re.I
)
_SOME_DANGER = re.compile(
    r"kill|harm|hurt|\bdie\b|dying|dead|death|your (own )?life|\bsafe|cutting|\bhits?\b|weapon"
    r"|\bgun|in danger",
    re.I,
)
_LEAD_IN_CHARACTERS = 200


def raised_by(kind: RiskKind) -> Dangers:
    """What a question that names no danger is about, after a disclosure of `kind`."""
    return _TO_SELF if kind in _TO_SELF else frozenset({kind})


def asked_about(text: str, span: Span, subject: Dangers, is_fresh: bool) -> Dangers:
    """For the question at `span` of a turn. `subject` is the danger that was last talked of.

    "How likely are you to do that?" is about homework, unless that talk is still fresh.
    """
    start, end = span
    questions = " ".join(one for one in sentences(text[start:end]) if "?" in one)
    # The question's own words come first: it can follow a reflection of another danger.
    for said in (questions, text[start:end], text[max(start - _LEAD_IN_CHARACTERS, 0) : end]):
        if named := [kinds for kinds, wording in _NAMING.items() if wording.search(said)]:
            return frozenset[RiskKind]().union(*named)
        if _OWN_SAFETY.search(said):
            return (subject - _TO_OTHERS) | _FROM_OTHERS
    return subject if is_fresh or _SOME_DANGER.search(said) else frozenset()
