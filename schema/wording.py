"""A second witness for the skills and stances that feedback is built on.

Their specialist learned from written examples and over-reads real speech: it hears a complaint in
"you don't get a medal for it". Unless a sentence also has wording that is typical of its label,
the specialist must be all but certain. The patterns are broad, since it has already chosen.
"""

import re

from .labels import Skill, Stance
from .text import unpunctuated

_FILLERS = re.compile(r"(?<!\bdo )(?<!\bwould )\b(?:you know|i mean|u[mh])\b ?")
_DOUBT = 40
"""The power that an unsupported confidence is raised to: 0.99 becomes 0.67, and 0.95 0.13."""
_THE_SESSION = (
    r"(?:this|these|those|that|your) (?:\w+ )?(?:question|exercise|worksheet|homework|session"
    r"|program|therapy|plan|comment|answer|role play)"
)
_NEEDS = {
    Stance.COMPLAINT: (
        r"\byou\S* (?:\w+ ){0,4}(?:to me|\w+ing me|about me|be me|i said|my business|my fault)\b"
        r"|\byou (?:think|saying) i\b|you (?:\w+ ){0,2}(?:judge|blame|treat|help|tell) me \w"
        r"|\byou(?:'re)? (?:keep|never|always|only|sound|act|people|forgot|promised|twist|talk)"
        r"|\byou(?:'re not| don't| didn't| haven't| aren't) (?:\w+ ){0,2}"
        r"(?:listen|hear|understand|get it|care|help|know what)|\b(?:why|how) (?:are|do|would) you"
        r"|\b(?:you've got an answer|for you to say|have you ever|trust you|to tell you since)"
        r"|^(?:\w+ ){0,2}(?:stop|quit|don't) (?:you|tell|talk|ask|push|put)|\bnot what i (?:said|meant)"
        r"|waste of|point of|pointless|not helping|isn't helping|not fair|lecture|judg|my back"
        rf"|ridiculous|insulting|rude|nowhere|in circles|feel any better|{_THE_SESSION}"
    ),
    Stance.WITHDRAWAL: (
        r"^(?:\w+ ){0,2}whatever(?:$| you)|doesn't matter|never mind|forget (?:it$|i )"
        r"|don't (?:care|mind)$|if you (?:say|like|want)"
        r"|\byou (?:decide|win)|rather not|want to talk|wanna talk|something else|move on"
        r"|can (?:i|we) (?:just )?(?:go|leave|end|stop|wrap)|are we done|is that (?:all|everything)"
        r"|how much longer|do we have to|no point|nothing to say|expert|^(?:it's |i'm |i said i'm )?fine"
    ),
    Skill.CONFRONTATION: (
        r"\byou (?:really |just )?(?:need|have|got|ought) to|\byou(?:'ve got to| should| must)"
        r"|\b(?:don't|can't|aren't|haven't|didn't|do|did|are) you$|\bis(?:n't)? it$|\bdon't you"
        r"|\b(?:excuse|denial|wrong|lazy|stupid|ashamed|selfish|irresponsible|ridiculous|fault"
        r"|realise|realize|admit|lying|honest|blame|kidding|myth|defensive|seriously|on earth"
        r"|how (?:could|can) you|why (?:did|would|can't|haven't|don't)|(?:you|don't) even"
        r"|if you (?:don't|keep|carry|continue)|kill|die\b|your own|good (?:mother|father|parent))"
    ),
    Skill.ADVICE: (
        r"\b(?:should|ought|must|need (?:you )?to|have to|got to|gotta|had better|recommend|suggest"
        r"|advi[cs]e|try|make sure|why don't|why not|you could|you can|how about|want you to"
        r"|if i were|avoid|stop|quit|cut|don't go|stay|important (?:to|that))"
    ),
    Skill.AFFIRMATION: (
        r"\b(?:appreciat|admir|impress|proud|brave|courage|guts|strength|strong|effort|hard work"
        r"|worked|working|the work|commit|determin|persist|resourceful|creative|clever|insight"
        r"|thoughtful|honest|caring|care (?:about|for|a lot)|dedicat|congrat|well (?:done|spotted)"
        r"|good (?:for you|job|at|idea)|great|excellent|wonderful|fantastic|amazing|success"
        r"|accomplish|achiev|managed|kept|stuck|not easy|took|takes|credit|deserve|capable|wise)"
    ),
    Skill.AUTONOMY: (
        r"\b(?:up to you|your (?:\w+ )?(?:choice|decision|call|life)|you(?:'re| are) (?:the|in|free)"
        r"|you (?:\w+ ){0,3}(?:decide|choose|choice)|only you|yours\b|know (?:\w+ )?best"
        r"|(?:not|never|n't|nobody|no one) (?:\w+ ){0,3}(?:make|force|tell|push) you|don't have to)"
    ),
    Skill.REPAIR: (
        r"\b(?:sorry|apolog|forgive|my (?:fault|mistake)|on me|you're right|between us|upset"
        r"|\bi (?:\w+ ){0,3}(?:wrong|missed|misunderst|push|rushed|jumped|should|argue)"
        r"|(?:what i|my \w+|that) (?:said|made you|landed|came)|at me|not (?:been )?heard)"
    ),
    Skill.SUMMARY: (
        r"\b(?:sum up|summar|recap|so far|pull|picture|let me (?:see|check|make sure)|got it"
        r"|we've (?:\w+ )?(?:talked|covered|discussed)|you've (?:told|said|mentioned)|hearing"
        r"|on (?:the )?one hand|tak(?:e|ing) away|to review)"
    ),
    Skill.FEEDBACK: (
        r"\b(?:feedback|helpful|unhelpful|useful|this been|today's session|our (?:session|talk)"
        r"|(?:was|has|did|find|found) (?:today|this|the session)|(?:anything|did|have|could) i)\b"
    ),
}
_PATTERNS: dict[str, re.Pattern[str]] = {label: re.compile(one) for label, one in _NEEDS.items()}


def corroborated(label: str, confidence: float, sentence: str) -> float:
    """`confidence`, discounted if `label` has a typical wording and `sentence` lacks it."""
    pattern = _PATTERNS.get(label)
    if pattern is None or pattern.search(_FILLERS.sub("", unpunctuated(sentence)).strip()):
        return confidence
    return confidence**_DOUBT
