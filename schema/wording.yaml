# Regular expressions, each matched from the start of a word in a sentence's plain form: lower
# case, without punctuation, fillers or stutters. "_" stands for up to three words.
# wording.py says what typical, telling, never, required and in_a do.

# What a therapist does well.
affirmation:
  in_a: [reflection, input, other]
  typical:
    - appreciat|admir|impress|proud|congrat|credit|deserve|well (done|spotted)|good (for you|job|work)
    - brave|courage|guts|strength|strong|determin|persist|persever|disciplin|grit|tenac|resilien
    - effort|hard work|work(ed|ing)? (\w+ )?hard|the work|commit|dedicat|devot|loyal|patience
    - resourceful|creative|clever|smart|insight|aware|thoughtful|honest|wise|capable|skill|talent
    - caring|care (about|for|a lot|deeply)|kindness|good (at|idea|mother|father|parent|friend)
    - (that|this|it)('s| is| was) _(great|excellent|wonderful|fantastic|amazing|big|huge|real|no small)
    - you _(managed|kept|keep your|stuck|did (\w+ )?well|did it|showed|shown|succe|accomplish|achiev)
    - you('re| are) (someone|somebody|a \w+ who|the kind)|not easy|(took|takes) (a lot|real|some)|shows
  never: ["going to be _hard", "(other )?people _(more|can)", "\\bbut you\\b"]
autonomy:
  in_a: [reflection, input, other]
  typical:
    - you('re| are) (the|in charge|in control|free)|only you|yours\b|know (\w+ )?best|final say
    - you (\w+ ){0,3}(decide|choose|choice|set the)|don't have to|your own life|your (\w+ )?(pace|terms|hands)
    - (not|never|don't|can't|won't|nobody|no one) _(make|force|tell|push|pressure|decide for) you
    - up to (you|the)|no pressure|respect (that|your|whatever)
  telling:
    - (it's|it|that's|that) _(up to you|your (own )?(choice|decision|call))
  never: ["^(?!.*\\byou)", once you, go against]
collaboration:
  typical:
    - (ok|okay|all right|alright|fine) (if|with you|to)|(would|do) you mind|permission|happy (to|with)
    - (can|could|may|shall|should) (i|we)|(i|we) (could|can|might)|would you (like|be|prefer|want)
    - (do you )?want (me|us) to|together|work with you|would it (help|be)|suits? you|work for you
    - your (thoughts|take|view|ideas)|what do you (think|make) (of|about)|(sound|seem|fit|match)s?\b
    - where (would|do|shall) (you|we)|am i (off|right|wrong)|which (of|one)|if you('d| would) like
  telling:
    - (is it|would it be|if it's) (ok|okay|all right|alright) (with you )?(if|for) (i|we|me|us)
    - (would|do) you mind if (i|we)|with your permission|if you('re| are) (interested|open to)
    - (can|could|may) i (share|offer|give you some|tell you (a|one|some))
  never: [fit together, can i (help|do for) you]
empathetic:
  in_a: [reflection, other]
  typical:
    - &fear scar(ed|y|es)|afraid|frighten|terrif|fear|dread|panic|anxi|nervous|worr|stress|overwhelm
    - &sorrow sad|upset|cry|cried|tears|hurt|pain|heartb|devastat|grie|lonel|alone|isolat|depress
    - &shame useless|worthless|failure|ashamed|shame|embarrass|humiliat|guilt|regret|disappoint
    - &despair miserable|hopeless|helpless|discourag|awful|terrible|horrible|exhaust
    - &loss miss (him|her|them|my|your|being)|(feel|felt|feeling) _(bad|low|down|empty|lost|numb|trapped)
    - you _(feel|felt)|frustrat|angry|furious|annoy|resent|tired|worn|wearing|draining|stuck|torn
    - hard\b|tough|rough|difficult|heavy|weigh|a lot (to|on)|struggl|relie|sting|must (be|have|feel)
  telling:
    - (that|it) (must (be|have been|feel)|sounds) (\w+ )?(hard|tough|scary|painful|awful|exhausting|lonely|frightening)
  never: ["(worries|concerns|scares) me", "i('m| am) _(worried|concerned|afraid)", "can't believe"]
supportive:
  typical:
    - i('m| am) _(sorry|here|with you|in your)|(we|i)('ll| will| can| are|'re) _(help|support|get through)
    - not alone|on your own|i care|i believe|hope|step at a time|your back|don't give up|want to help
    - you can do|be here|here for you|get(s)? (better|easier)|should have to|together
  telling:
    - you('re| are) not alone|sorry to hear|that's (\w+ )?(terrible|awful|so hard)
validating:
  typical:
    - makes? _sense|understandabl|(natural|normal)( to| for| response| reaction|$)|no (surprise|wonder)|of course|legitimate|valid
    - (many|most|lots of|plenty of|a lot of) (\w+ ){1,2}(feel|find|have|hit|would|struggle|in your)
    - any(one|body) (would|in)|common|reasonable|(every|a) right to|can (see|understand) why|okay to
  telling:
    - ^(\w+ )?(that|it) makes _sense|(that's|it's) (\w+ )?understandable
  never: ["can feel normal", "(does|did) (that|it)", "^(he|she|they)\\b"]
goal:
  typical:
    - (our|the|your|a|those|these|that) (\w+ )?(goal|aim|target|focus)|work(ing)? (on|towards?)
    - hop(e|ing) to|get out of|aiming|would you like (us|to)|our (work|sessions)|therapy|counsel
  never: ["i think (we|you) should", "you're going to stop", "on a scale", "will _help you"]
repair:
  typical:
    - sorry|apolog|forgive|my (fault|mistake)|on me\b|you're right|between us|responsib|back (off|up)
    - i _(wrong|missed|misunderst|push|rushed|jumped|should(n't)? have|forgot|cut you|assumed)
    - (what i|my \w+|that) (said|made you|landed|came)|(at|with|by|trust) me\b|not (been )?heard
  never: ["i don't think i", "\\bbut\\b.*you (need|have|should)", "sorry (to hear|for your)"]
evocation:
  in_a: [question]
  never: ["do you (think you could|want (him|her|them))", "more important _than"]
planning:
  in_a: [question, reflection]
  typical:
    - plan\b|step|start|begin|next|first|go about|get in the way|stick|keep track|this week|tomorrow
    - (what|how|when|who|where) _(will|could|might|would|can) you|you _going to|will you|you'll
summary:
  in_a: [reflection, input, other]
  typical:
    - so far|picture|got it|all in all|overall|on (the )?one hand|both|tak(e|ing) away|to review
    - we('ve)? (\w+ )?(talked|covered|discussed|looked)|you('ve)? (told|said|mentioned|began|shared)
    - i'm hearing|i've heard|i heard? you|(sounds|seems) like.* and .* and|^so (?=.* and .* and)(.*\byou\b){2}|telling me
  telling:
    - sum (\w+ )?up|summari[sz]|to recap|let me recap|pull(ing)? (all|this|that|it|things) _together
    - let me (see|check|make sure) (if |that )?i('ve)? (understand|have|got)
  never: ["now that we", "report states"]
feedback:
  in_a: [question]
  typical:
    - feedback|helpful|unhelpful|useful|this been|(today's|our|this|the) (session|talk|conversation)
    - (was|has|did|find|found) (today|this|it|that)|(anything|did|have|could|should) (i|we)\b|pace
  never: [here today, brought you, see me, last (session|time|week), homework, diary]
intervention:
  never: ["on a scale"]

# Without punctuation, a question hides at the end of a long stretch that is coded as something else.
open:
  telling:
    - tell me (a (little )?(bit )?)?(more|about)|what do you (think|make of)|how do you feel about
    - what (would|might) (it take|be|you like)|what('s| is) (that|it) like|what brings you

# What a therapist does poorly.
advice:
  in_a: [input, question, other]
  typical:
    - should|ought|must|need (you )?to|needs to|have to|got to|had better|recommend|suggest|advi[cs]e
    - try\b|make sure|why not|you (could|can)|want you to|if i were|avoid|stop|quit|cut|don't go
    - stay|important (to|that)|best thing|keep\b|^(so |and |just )*(go|get|take|put|use|start|call)\b
  telling:
    - ^((so|well|and|but|okay|now|because|again|i think|maybe|what) )*you (really |just |do |definitely |probably )*(need to|should|ought to|must(?! be| have| feel)|have got to)
    - i (really |just )*(need|want) you to (quit|stop|cut|start|take|go|try|lose)
    - (i|we)('d| would)? (\w+ )?(recommend|advise)\b|my advice|if i were you|you('d| had) better
  never: ["(what|how|when) _(do|would|should) you", "tell(ing)? me", "if you were to", "(sounds|looks|feel) like you", "you (said|feel|think)", "should be proud"]
confrontation:
  typical:
    - you (really |just )?(need|have|got|ought) to|you('ve got to| should| must)|(you|don't) even
    - (don't|can't|aren't|haven't|didn't|do|did|are) you$|(is|isn't|does|doesn't) it$|don't you|come on
    - excuse|denial|wrong|lazy|ashamed|irresponsible|ridiculous|fault|reali[sz]e|admit|lying|blame
    - kidding|myth|defensive|seriously|on earth|how (could|can) you|why (did|would|can't|haven't|don't)
    - if you (don't|keep|carry|continue)|kill (you|some)|good (mother|father|parent)|bad for you|you think there
    - (being|you're|that's|so) (selfish|stupid|silly)|you just (told|slip)|the addiction|no one said
  telling:
    - (lot of|just|only|making|an|enough|more) excuses?\b|you('re| are) (\w+ )?(wrong|in denial|lying|kidding|fooling)
    - (stop|quit) (playing|wallowing|whining|complaining|feeling sorry)|grow up$|get over it|your act together
    - pull yourself together|if you really (cared|loved|wanted)|wasting my time|you should be ashamed
    - no need to (get|be) (defensive|rude|upset)|sooner you admit|you('re| are) the (one with the )?problem
    - stop being|what were you thinking|(doesn't|don't) (that|you) (concern|care|reali[sz]e|worry|bother)
    - (can't|don't) you (see|understand|think of)|(going to|will) (ruin|wreck|destroy|kill) you
    - you('re| are) putting _(at (\w+ ){0,3}risk|in danger)|if you (keep|carry on|continue|don't) .*(worse|kill|die\b|end up|lose)
    - you (don't|wouldn't) want .* (do|would) you$|no reason why you (can't|shouldn't)|this is not okay|take responsibility for your
  never: ["not (a |your )?(\\w+ )?(fault|wrong|lazy|selfish|excuse)", "you('re)? (feel|felt|worr|afraid)", "(what|how) (do you think|would|might|will)", "i (\\w+ )?take resp", "(people|they|he|she) (say|tell|told|said|think)"]

# What a client says about the two of them.
complaint:
  typical:
    - you\S* (\w+ ){0,4}(to me|\w+ing me|about me|be me|i said|my business)\b|you (think|saying) i\b
    - ^_you('re)? (keep|never|always|only|sound|act|people|forgot|promised|twist|talk\b)
    - you (\w+ ){0,2}(judge|blame|treat|tell) me \w|(why|how) (are|do|would) you|why are asking
    - you've got an answer|for you to say|have you ever|trust you|to tell you since|not what i (said|meant)
    - ^(\w+ ){0,2}(stop|quit|don't) (you|tell|talk|ask|push|put)|get why you|my back
    - waste of|point of|pointless|not helping|isn't helping|not fair|lectur\w+ me|a lecture|judg(e|ed|ing)\b|do you not want
    - ridiculous|insulting|rude|nowhere|in circles|feel any better|are you serious
    - (this|these|those|that|your) (\w+ )?(question|exercise|worksheet|homework|session|program|therapy|plan|comment)
  telling:
    - you('re not| are not| don't| aren't| haven't been) (even |really )?(listen|hearing me|understand me|care about me|know what it's like)
    - stop (lecturing|nagging|telling me|judging)|none of your business|(this|therapy) is (a waste of|pointless|not helping)
    - i (don't|do not) (want|need) (to hear|a lecture)
  never: ["thank", "you were asking", "want you to", "(nice|good|helpful) (being|to|talking)", "(said|say|told|tell) (to )?(him|her|them)", "(he|she|they)('s)? (said|says|like|goes)"]
withdrawal:
  typical:
    - doesn't matter$|never mind|forget (it$|i )|don't (care|mind)$|if you (say|like|want)|no point
    - you (decide|win)|rather not|wrap (this|it) up|drop it|leave it|can i go|anything to say|want to hear|want to talk|something else|move on|do we have to|nothing to say
    - is that (all|everything)|expert|^(it's |i'm |i said i'm )?fine|^(\w+ ){0,2}whatever($| you)|dunno$
  telling:
    - are we (\w+ )?(done|finished)|can (i|we) (just )?(go|leave|stop|finish)( now| home| early)?$|how much longer
    - i'm (done with this|out of here|(\w+ )?going to (go|leave)( now)?$)|if you say so|whatever you (say|think|want)$
    - (don't|do not) (really )?want to (talk about|get into|discuss) (it|that|this)|can we (just )?(move on|talk about something else)
  never: ["(?<!can )i (kind of |just )?(go|said|was like) ", "(he|she|they) (said|says)"]

# These choose the sentence to quote from a client's turn, and confirm that it is worth quoting.
distress:
  required: true
  typical: [*fear, *sorrow, *shame, *despair, *loss]
  never: ["(not|never|don't|didn't|wasn't|isn't|no) (\\w+ ){0,2}(scar|afraid|worr|stress|sad|upset|fear|pain|anxi|nervous|depress)", "i'm afraid (not|so|i)", "isn't it$", "^(that )?(he|she|they)\\b"]
change:
  required: true
  typical:
    - i('d| would)? (\w+ )?(want|like|love|need|have|ought|got|plan|hope|decided) to|i('ve)? (got to|wish)
    - i (\w+ )?(could|can|should|must|will)\b|i'll|i'm (\w+ )?(going to|ready|willing|determined|(sick|tired) of)
    - i don't (want to (be|end|die|lose|feel|keep|get)|like (how|the|that|what|being))|it's time|i('d| would) (feel|be|have|save)
    - (thought|thinking) (about|of) (quit|stop|cut|chang|giv|start|work)|bad for (me|my)|i('ve)? (stopped|cut|started|quit)
  never: ["i('ll| will| can| could)? (just )?think about", "i (can|could|should) not", "don't (know|think) (if|that|i)", "i have to (say|admit)", "have to keep", "do you think", "^that i", "i wish i had"]
sustain:
  required: true
  typical:
    - (don't|do not) (\w+ )?(want to|need to|see|have (the )?time|think (i|it))|i (\w+ )?(can't|couldn't|won't)
    - not (\w+ ){0,2}(ready|big deal|problem|that bad|going to|a lot|a heavy|easy|certain|sure i)|(aren't|isn't) that
    - i (\w+ )?(like|enjoy|love|need) (it|smok|drink|my|the|to)|helps? me|relax|calms|(too|so|really) hard
    - that much|every(one|body) (else|does|drinks)|under control|(didn't|doesn't|don't) work|no time|only \w+
  never: ["(don't|do not) want to (be|end|die|lose|get)\\b"]

# Where this comes up, tips about style are held back, whether or not a flag was raised.
danger:
  typical:
    - suicid|self harm|overdos|(kill|hurt|harm|cut)\w* (my|your|him|her)self|(end|tak)\w* (my|your) (own )?life
    - end(ing)? it all|want\w* to die|better off dead|(don't|not) (want to )?(live|wake up|be alive)
    - abus(ed|es|ing|ive)\b|(hits?|beats?|hurts) (me|you)\b|rape|safety plan|crisis (line|team|number)
