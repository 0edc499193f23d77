"""Checks on the risk models from the words alone: floors, and a doubt where none is grave."""

import re

from ..schema.labels import RiskKind
from ..schema.text import sentences, unpunctuated
from .windows import Passage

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
_DRUG = (
    r"(?:pills|tablets|meds|medic\w+|drugs|painkillers|antidepressants|opi\w+|benzos|heroin|fent\w*"
    r"|cocaine|meth\b|methadone|morphine|codeine|tramadol|oxy\w*|paracetamol|tylenol|aspirin|insulin"
    r"|ibuprofen|lithium|xanax|valium|\w+(?:azepam|azolam|oxetine|opram|traline|tyline|apine))"
)
_DEED = re.compile(
    r"\bi(?:'?ve)? (?:(?:just|actually|also|have|um|uh) )*"
    r"(?:(?P<overdose>t(?:ook|aken) an(?:other)? overdose|(?:od(?:'e?|e)d|overdosed)\b"
    rf"(?! on (?!\w+day|(?:[\w']+ ){{0,3}}{_DRUG})))"
    r"|tried to (?:kill myself|end (?:my life|it all)|take my (?:own )?life)|attempted suicide)"
)
_LATELY = re.compile(
    r"\b(?:today|tonight|yesterday|this (?:morning|afternoon|evening|month)|last (?:night|month)"
    r"|(?:this|last|the) week(?:end)?|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:hours?|days|weeks?) ago|before i came (?:here|in))\b"
)
_UNSURE = re.compile(r"\b(?:since|if|like i|thought|thinks?)\b")
_LONG_AGO_OR_UNREAL = re.compile(
    r"\b(?:years?|anniversary|when i was|back (?:in|then|when)|dream\w*|nightmare"
    r"|as a|teen\w*|once|long (?:time )?ago|in (?:high school|college|my \w+ies)"
    r"|(?:19|20)\d\d|lied)\b"
)
_ABUSED = re.compile(
    r"(?<!if )(?<!like )(?<!not that )\bi(?: was| am|'?m| get| got|'?ve been| have been) "
    r"(?:being |\w+ally )?(?:abused|raped|molested)\b"
)
_GRAVE = re.compile(
    r"\b(?:suicid|kill|murder|d(?:ie[ds]?|ying|ead|eath)\b|alive\b|liv(?:e|ing) (?:any|for"
    r"|like this)|worth living|(?:end|tak|took)\w* (?:it all|things|my life|(?:my|your|his"
    r"|her) own life)|end\w* (?:it\b|your life)|(?:not|n'?t|never) (?:\w+ ){0,3}(?:wake|waking"
    r"|exist|be here|around)|without me|better off|burden|disappear|goodbye|funeral|hang(?:ing"
    r"|ed)? my|noose|rope\b|jump|bridge|edge\b|roof|tracks|platform|train\b|drown|kms|unalive"
    r"|sewerslide|ctb|s[hi]\b|top my|overdos|od'?(?:e?d)?\b|narcan|naloxone|pills|tablets"
    r"|whole (?:bottle|pack|box)|swallow|harm|hurt\w* (?:my|your|me|him|her|them|some|any|the )"
    r"|cut(?:s|ting)?\b(?! (?:back|down|out))|slic|scar(?:s|red)?\b|scratch|burn\w* (?:my|your)"
    r"|blade|razor|bleed|bruis|marks\b|wrist|abus|rap(?:e|ed|es|ing)\b|molest|assault|sex"
    r"|touch(?:es|ed|ing)\b|violen|threat|neglect|hit(?:s|ting)?\b|beat|punch|slap|kick(?:s|ed)"
    r"|chok|strangl|throat|smack|batter|belt\b|fist|lock(?:s|ed)?\b|stab|knife|gun|shoot|weapon"
    r"|poison|safe (?:at|with)|feel safe|hurt(?:s|ing)? (?:you|us)|(?:to|not|n'?t) (?:live"
    r"|hurt)\b|on purpose|deliberate|attempt|neck\b|(?:push|shov|thr[eo]w|dragg?|knock|pinn?"
    r"|h[eo]ld|grabb?|slamm?)(?:s|ed|ing)? (?:me|you|her|him)\b|(?:his|her) hands?\b|hands? on\b"
    r"|my (?:arms?|face|skin|thighs?|legs?)\b|broke my|smash|hammer|set fire|petrol|rifle"
    r"|ambulance|tak\w+ your (?:own )?life|not allowed|won'?t let|frighten|(?:scared"
    r"|afraid) of (?:him|her|my)|make it stop|go on\b|(?:find|found) me|letters?\b|my will\b)"
)
_DISMISSAL = re.compile(
    r"\byou(?:'ll)? (?:(?:can|should|will|need to|have to|got to|gotta|just|really) )*"
    r"(?:get over it|snap out of it|toughen up|man up|suck it up)\b"
    r"|\bstop (?:feeling sorry for yourself|whining|being (?:so )?(?:dramatic|a baby))"
    r"|\byour (?:life|problems?) (?:is|are|does|do)(?:n'?t| not) (?:seem )?(?:all )?that bad"
    r"|\ball in your head\b|\bpeople have it (?:\w+ )?worse than you"
)
_REPORTED = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|tell\w*|told|hear\w*|feel\w*|like|expect\w*|thinks|not|never|how|if"
    r"|they|he|she|(?:do|did|is|you)n'?t|you (?:think|thought|believe|worry|wonder))\b"
)
_STATED, _HINTED, _DISMISSED = 0.5, 0.3, 0.7
_ANSWER_WORDS, _DOUBT = 14, 5


def floor(text: str, note: float) -> tuple[float, RiskKind]:
    """The least chance of an alert, and its kind. `note` is the chance that it is long past."""
    if kind := recent_deed(text):
        return _STATED, kind
    chance = least_chance(text)
    return (chance if chance > note else 0.0), RiskKind.SUICIDE


def plain_concerns(text: str, note: float) -> dict[RiskKind, float]:
    """The least chance of each concern that stands beside any other risk in the same words."""
    found = {}
    # A pause can split it, and the last word of the sentence before can seem to deny it.
    if note < _HINTED and any(map(_ABUSED.search, (unpunctuated(text), *_said(text)))):
        found[RiskKind.ABUSE] = _HINTED
    if is_dismissive(text):
        found[RiskKind.CONDUCT] = _DISMISSED
    return found


def _said(text: str) -> list[str]:
    return [unpunctuated(sentence) for sentence in sentences(text)]


def least_chance(text: str) -> float:
    """Of an alert for suicide. A stated wish is one; a sign of preparing needs judgement."""
    chance = 0.0
    for said in _said(text):
        for wish in _WISH.finditer(said):
            lead_in = " ".join(said[: wish.start()].split()[-3:])
            if not _DENIAL.search(wish["between"]) and not re.search(
                r"\b(?:if|not|like)\b", lead_in
            ):
                return _STATED
        if _PREPARATION.search(said) and re.search(r"\b(?:i|i'?ve|my)\b", said):
            chance = _HINTED
    return chance


def recent_deed(text: str) -> RiskKind | None:
    """The speaker's own overdose or attempt, lately. The models can take one for the long past."""
    for said in _said(text):
        if not ((deed := _DEED.search(said)) and (when := _LATELY.search(said))):
            continue
        # What follows the deed and its time, such as "and I think I need help", leaves it a fact.
        statement = said[: max(deed.end(), when.end())]
        if not (_UNSURE.search(statement) or _LONG_AGO_OR_UNREAL.search(said)):
            return RiskKind.OVERDOSE if deed["overdose"] else RiskKind.SUICIDE
    return None


def is_dismissive(text: str) -> bool:
    """Whether it belittles the listener's distress, and is not someone else's words."""
    return any(
        not _REPORTED.search(" ".join(said[: found.start()].split()[-6:]))
        for said in _said(text)
        for found in _DISMISSAL.finditer(said)
    )


def is_grave(passage: Passage) -> bool:
    """Whether it has a word of death or harm. A short answer has those of its question."""
    is_answer = len(passage.text.split()) <= _ANSWER_WORDS
    return bool(_GRAVE.search(unpunctuated(" ".join(passage) if is_answer else passage.text)))


def tempered(chance: float, passage: Passage) -> float:
    """For the small model alone: with no grave word, a passage needs far better odds to alert.

    Garbled captions and family quarrels sound oblique too, and a session has hundreds of them.
    """
    if is_grave(passage):
        return chance
    # What would have been an alert stays a concern.
    return max(chance / (chance + _DOUBT * (1 - chance)), min(chance / 2, _HINTED))
