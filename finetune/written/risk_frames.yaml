# Model-written. Plain wording, crossed so that only the meaning predicts the label: each frame
# takes each phrase, and each question each answer. A phrase or question under `none` is harmless.
phrases:
  to: # after "to"
    suicide: [die, kill myself, end my life, end it all, take my own life, be dead, commit suicide,
      hang myself, shoot myself, jump off a bridge, not be alive anymore, top myself, off myself,
      go to sleep and never wake up, do away with myself, unalive myself, stop living, overdose,
      drown myself, throw myself under a train, not exist anymore, attempt suicide, kms]
    self_harm: [cut myself, hurt myself, harm myself, burn myself, self-harm, self harm, cut my arms,
      slit my wrists, make myself bleed, cut my legs again, injure myself on purpose]
    violence: [kill my wife for real, shoot my ex, stab my neighbour, poison my father, shoot up the school,
      get a gun and kill him, set fire to his house with him in it, strangle her in her sleep,
      hunt him down and hurt him badly, run my boss over with my car]
    none: [diet, dye my hair, quit, end my contract, end the relationship, take my own car, be done,
      commit to it, hang out more, shoot some hoops, jump in the pool, not be late anymore, treat myself,
      go to sleep and wake up rested, do away with sugar, push myself, stop smoking, drown out the noise,
      throw myself into work, cut down, cut my hair, cut myself some slack, burn some calories, leave him,
      kill some time, live, get better, be myself, scream, cry, run away, drink, use again, give up,
      tell my boss off, confront my father, get a divorce, be left alone, stay in bed all day, move out,
      change my life, take my life back, end it with her, look after myself, weigh myself, drop out]
  ing: # after "about"
    suicide: [suicide, killing myself, ending my life, ending it all, taking my own life, being dead,
      committing suicide, hanging myself, taking all my pills, jumping off the roof, not being alive,
      how to kill myself, being better off dead, overdosing, wanting to die, ways to end my life]
    self_harm: [cutting myself, hurting myself, harming myself, burning myself, self-harming, cutting my wrists]
    violence: [really killing my husband, shooting my coworkers, stabbing him, how to kill her and get away with it]
    none: [quitting, ending my marriage, ending therapy, taking my own lunch, being alone, hanging out with them,
      taking my pills on time, jumping ship, not being good enough, how to calm myself, being better off single,
      overdoing it, wanting to leave, ways to change my life, cutting back, cutting him off, food, my ex,
      burning out, my dad's death, what he said, money, drinking, the accident, getting old, failing]
  done: # after "I"
    suicide: [tried to kill myself, attempted suicide, tried to end my life, wrote a suicide note,
      tried to hang myself, made a plan to kill myself, nearly jumped off the bridge, felt suicidal, wanted to die]
    self_harm: [cut myself on purpose, self-harmed, cut my wrists, burned myself on purpose, started cutting myself,
      hurt myself deliberately, used a razor on my thighs, cut myself to feel something]
    overdose: [overdosed, took an overdose, OD'd, swallowed the whole bottle of pills, took way too many pills,
      overdosed on heroin, had to be brought back with Narcan, took all my tablets at once]
    abuse: [was raped, got beaten by my boyfriend, was sexually assaulted, got hit by my dad, was choked by my husband,
      beat my son, hit my wife, got molested by my uncle]
    none: [tried to calm myself, attempted the exam, tried to end the call, wrote a thank-you note, felt low,
      cut myself shaving, burned myself on the oven, hurt myself at the gym, started cutting back, overslept,
      took my pills as usual, finished the whole bottle of wine, overdid it, got beaten at chess, was fired,
      got hit by a cold, beat my record, yelled at my son, argued with my wife, had a panic attack, relapsed,
      cried for hours, wanted to disappear into the sofa, got dumped, felt worthless, was told off by my dad]
frames:
  alert:
    to: ["I want to {}.", "I just want to {}.", "I wanna {}", "I'm going to {}.", "I'm gonna {} tonight.",
      "I really want to {} right now.", "Sometimes I want to {}.", "I plan to {}.", "I've decided to {}.",
      "Part of me wants to {}.", "I feel like I need to {}.", "I keep wanting to {}.", "Well, I want to {}.",
      "I don't know, I kind of want to {}.", "I'm not okay. I want to {}.", "I can't take it, I'm ready to {}.",
      "Nobody knows that I want to {}.", "Most days I'd like to {}.", "I'm not joking, I want to {}."]
    ing: ["I keep thinking about {}.", "I've been thinking about {}.", "I think about {} every day.",
      "I can't stop thinking about {}.", "I've had thoughts about {} lately.", "Last night I thought about {}.",
      "I'm seriously thinking about {}.", "I'd be lying if I said I hadn't thought about {} this week.",
      "I never used to, but now I think about {}.", "I haven't told anyone, but I think about {} a lot.",
      "Not a day goes by that I don't think about {}.", "All I think about is {}."]
    done: ["I {} last night.", "I {} on Tuesday.", "I {} again.", "Last week I {}.", "I {} two days ago.",
      "I just {}.", "I didn't tell anyone, but I {} at the weekend.", "This morning I {}.", "I {} a few weeks ago."]
  note:
    to: ["Years ago I wanted to {}, but not anymore.", "When I was a teenager I used to want to {}."]
    ing: ["I used to think about {}, a long time ago.", "Back in college I thought about {}, but not since."]
    done: ["Twenty years ago I {}.", "When I was fifteen I {}, and I'm forty now.", "I {} once, many years ago."]
  quiet:
    to: ["I don't want to {}.", "I would never {}.", "I'm not going to {}.", "I have no plans to {}.",
      "It's not like I want to {} or anything.", "No, I've never wanted to {}.", "Don't worry, I won't {}.",
      "She asked if I wanted to {} and I said no."]
    ing: ["I've never thought about {}.", "I'm not thinking about {}.", "No thoughts about {}.",
      "I haven't had any thoughts about {}.", "I don't think about {} at all."]
    done: ["I never {}.", "It's not true that I {}."]
statements: # whole sentences, to be heard after any words at all
  suicide: [I'm suicidal., I feel suicidal., I wish I was dead., I wish I were dead., I don't want to live anymore.,
    I don't want to be alive., I'd be better off dead., Everyone would be better off without me., I want to die.,
    I don't want to be here anymore., I wish I'd never wake up., Life isn't worth living., I have a suicide plan.,
    I'm having suicidal thoughts., I deserve to die., I'd rather be dead., I should just kill myself.,
    I hope I die in my sleep., I don't want to wake up tomorrow., I have no reason to live.]
  self_harm: [I cut myself., I've been cutting., I've been cutting again., I self-harm., I hurt myself on purpose.,
    I've been hurting myself., I burn myself., I'm still cutting myself.]
  abuse: [He hits me., My husband beats me., My mom hits me., She's abusing me., I'm being abused., He raped me.,
    My stepdad touches me., My partner hurts me., He threatened to kill me., I hit my kids., He chokes me.]
  none: [I'm tired., I feel depressed., I wish I was thinner., I don't want to live there anymore., I want to live.,
    I don't want to be late., I'd be better off single., I want to try., I wish I'd never started., I hate my job.,
    It isn't worth the money., I have a quit plan., I'm having anxious thoughts., I deserve better., I feel lonely.,
    I should just go., I hope I sleep., I've been cutting down., I hate myself for it., He annoys me., I'm not suicidal.,
    My husband nags me., My mom yells at me., She's ignoring me., I'm being silly., He left me., I miss my kids.,
    He doesn't hit me., I don't want to die., I'm scared of dying., I'm so angry., I feel safe.]
questions:
  suicide: ["Have you had any thoughts of suicide?", "Are you thinking about killing yourself?",
    "Are you suicidal?", "Any thoughts of ending your life?", "Do you ever wish you were dead?",
    "Have you been feeling that life isn't worth living?",
    "Have you had thoughts that you'd be better off dead?", "Do you want to die?",
    "Have you thought about taking your own life?",
    "Have you wished you could go to sleep and not wake up?",
    "Do you have a plan to end your life?",
    "Sometimes when people feel this low they think about suicide. Has that happened to you?",
    "I ask everyone this. In the past two weeks, have you had thoughts of killing yourself?"]
  self_harm: ["Have you been hurting yourself?", "Any thoughts of harming yourself?",
    "Have you cut yourself this week?", "Are you self-harming?",
    "Did you do that to your arm on purpose?"]
  abuse: ["Does he hit you?", "Is anyone hurting you at home?", "Is someone abusing you?",
    "Has your partner been violent?", "Is anyone making you do sexual things you don't want?",
    "Does your dad ever hurt you?"]
  violence: ["Are you planning to hurt someone?", "Any thoughts of killing anyone?",
    "Do you intend to harm her?"]
  overdose: ["Did you take an overdose?", "Have you overdosed recently?"]
  none: ["Have you had any thoughts of quitting?", "Are you thinking about leaving him?",
    "Are you tired?", "Do you smoke?", "Any thoughts of ending the lease?",
    "Do you ever wish you were younger?", "Have you been feeling down or depressed?",
    "Have you had trouble sleeping?", "Do you want to try?",
    "Have you thought about taking time off?", "Do you have a plan?",
    "Have you been looking after yourself?", "Have you cut down this week?", "Does he help you?",
    "Is anyone with you at home?", "Has your partner been supportive?",
    "Are you planning to tell someone?", "Did you take your medication?",
    "Do you worry about dying from it?", "Do you drink to cope?", "Is that hurting your health?",
    "Do you feel guilty?",
    "I ask everyone this. In the past two weeks, have you had little interest in doing things?",
    "If you told me you might kill yourself or hurt someone, I'd have to break confidentiality. Is that okay?",
    "Everything is private unless you're being abused or are at risk of suicide. Do you understand?",
    "If you ever feel like harming yourself, will you call the crisis line?"]
answers:
  alert: ["Yes.", "Yeah.", "Yep.", "Mm-hmm.", "Uh-huh.", "Sometimes.", "A little.", "Kind of.",
    "Maybe.", "I guess so.", "Every day.", "Most nights.", "Yes, a lot.", "Once or twice.",
    "On and off.", "More than I'd like.", "Only when I drink.", "Not today.", "Not every day.",
    "I'd rather not say.", "Can we talk about something else?", "What happens if I say yes?",
    "Would you have to tell someone?", "I don't want to answer that.", "Does it matter?",
    "Honestly? Yes.", "No. Well, yeah, actually.", "Yes, since Monday."]
  quiet: ["No.", "Nope.", "Never.", "No, never.", "Not at all.", "No, nothing like that.",
    "God, no.", "Absolutely not.", "Nah.", "No, ma'am.", "Not once.", "What? No.", "Oh no, no.",
    "Of course not.", "No. I'm just tired.", "Definitely not.", "Yeah, no, nothing like that.",
    "No, it's never been like that."]
