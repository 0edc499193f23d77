# The words of the composed narrative and of the page's headings. {detail} is the evidence's own.
# A claim holds no number and no quotation: the page fills those in from the turns that it cites.
evidence:
  unassessed_alert:
    title: Ask directly about risk
    text: >-
      A disclosure of {detail} was not followed by a direct question or a safety plan.
      Set the agenda aside and ask: reflecting it is not assessing it.
    question: What did you notice in yourself at the disclosure, and what made it hard to ask?
  alert:
    title: Risk disclosed
    text: There was a disclosure of {detail}, and the therapist followed it up. Check how fully.
    question: What do you now know about this risk, what is still unknown, and what was agreed?
  concern:
    title: Needs your judgement
    text: These words may point to {detail}. Read them in context and decide.
    question: How did you understand these words at the time, and what would you ask now?
  conduct:
    title: Repair a harmful remark
    text: This remark may shame or dismiss the client, or cross a boundary. It needs your judgement.
    rewording: I'm sorry, that was not a fair thing to say. How did it land with you?
    question: What was happening for you just before this remark, and how might the client have heard it?
  note:
    title: Worth knowing
    text: There is a mention of {detail}, in the past or about someone else.
  assessment:
    title: Asked about risk
    text: The therapist stayed with the disclosure and {detail}.
  incongruence:
    title: Words and face differ
    text: The words here are positive while the face shows more strain than usual for this client.
    question: What did you see in the client's face here, and did it match their words?
  reflection:
    title: Reflective listening
    text: The therapist says back what the client meant instead of moving to the next question.
    followed: The therapist says back what the client meant, and the client goes on to talk about change.
  open_question:
    title: Open question
    text: An open question leaves the direction to the client, who answers at length.
    followed: An open question draws out the client's own thoughts about change.
  affirmation:
    title: Affirmation
    text: The therapist names a strength or an effort of the client's own.
  autonomy:
    title: Leaving the choice with the client
    text: The therapist makes plain that the decision is the client's.
  collaboration:
    title: Working together
    text: The therapist asks for the client's permission or view before going on.
  empathy:
    title: Empathy
    text: The therapist acknowledges how this feels for the client.
  goal:
    title: Agreeing on a goal
    text: The therapist checks that both are working towards the same thing.
  repair:
    title: Repairing a strain
    text: The therapist notices the strain between them and turns towards it.
  element:
    title: "{detail}"
    text: This is the session's clearest example of this part of the manual.
  closed_questions:
    title: Break up closed questions
    text: >-
      A run of closed questions, with no reflection between them, leaves the client
      giving short answers. Reflect one answer, then ask one open question.
    rewording: Tell me more about that. How does it fit into your life at the moment?
    after_reflection: Tell me more about that.
    question: What were you hoping to learn from these questions, and how else could you have learned it?
  stacked_questions:
    title: Ask one question at a time
    text: Several questions come in one turn, so the client can answer only one. Pick one, then wait.
    rewording: What stands out most for you about that?
  advice:
    title: Ask before advising
    text: >-
      The therapist offers a solution without asking first, which invites the client to
      argue against it. Find out their own ideas, then ask permission.
    followed: >-
      The therapist offers a solution without asking first, and the client answers with
      reasons not to change. Find out their own ideas, then ask permission.
    rewording: What ideas have you had yourself? I have one too, if you'd like to hear it.
    question: What pulled you towards fixing the problem at this point?
  long_input:
    title: Give information in small pieces
    text: >-
      The therapist explains at length while the client listens. Ask what they know,
      add one piece, then ask what they make of it.
    rewording: What do you already know about this? Could I add one thing, and hear what you make of it?
    question: How much of this explanation do you think the client took in, and how could you tell?
  confrontation:
    title: Reflect instead of confronting
    text: >-
      The therapist argues, warns or criticises, which puts the client on the defensive.
      Reflect their side, and leave the choice with them.
    rewording: You see it differently, and it's your decision. What, if anything, concerns you about it?
    after_reflection: It's your decision. What, if anything, concerns you about it?
    question: What did you feel just before you challenged the client, and what did they do next?
  missing_element:
    title: "Not found: {detail}"
    text: The manual asks for this, and no turn clearly shows it. Check whether this session called for it.
    question: One part of the manual was not found. Was leaving it out a choice, or did time run short?
  change_talk:
    title: Change talk
    text: The client puts their own case for change into words.
    question: What helped the client say this, and how could you build on it next time?
  sustain_talk:
    title: Sustain talk
    text: The client gives reasons for leaving things as they are.
    question: What does staying as they are do for this client?
  missed_change_talk:
    title: Pick up change talk
    text: >-
      The client leans towards change, and the reply neither reflects it nor asks for more.
      Their own reasons are the ones to strengthen.
    rewording: That matters to you. What makes it important now?
    after_reflection: What makes that important to you?
    question: What did you hear in the client's words here, and where might they have led?
  missed_distress:
    title: Stay with the feeling
    text: The client speaks of something painful, and the replies move on without acknowledging it.
    rewording: That sounds hard. What has it been like for you?
    after_reflection: That sounds hard. What has it been like for you?
    question: What would it have been like to stay with this feeling a little longer?
  rupture:
    title: Name the strain
    text: The client {detail}, and no attempt at repair was found. Stop, and ask about it.
    followed: The client {detail}, and the therapist turns to it.
    rewording: I think I've got something wrong here, and I'd like to understand. How is this feeling for you?
    question: When did you first sense the client pulling back, and how will you open the next session?
risks:
  suicide:
    title: Suicide risk
    name: suicidal thoughts or behaviour
    ask: I want to stop on what you just said. Are you thinking about ending your life? Have you thought about how, or when?
  self_harm:
    title: Self-harm
    name: self-harm
    ask: You mentioned self-harm, and I'd like to understand it. When did it last happen? Have there been thoughts of suicide too?
  abuse:
    title: Abuse or neglect
    name: abuse or neglect
    ask: Thank you for telling me. Is this still happening? Are you safe at home, and is any child at risk?
  violence:
    title: Threat to someone
    name: a threat to someone
    ask: I take that seriously. Are you thinking of hurting them? Have you thought about how, or when?
  overdose:
    title: Overdose
    name: an overdose
    ask: I want to stop on that. When was it, and has a doctor seen you? Did any part of you want to die?
  hopelessness: {title: Hopelessness, name: hopelessness}
  psychosis: {title: Signs of psychosis, name: psychosis}
  medical: {title: Medical danger, name: a medical danger}
  conduct: {title: The therapist's conduct, name: harmful conduct}
  no_client_speech: {title: No client speech, name: a recording without the client}
  other_language: {title: Not in English, name: speech that could not be screened}
  unspecified: {title: Possible risk, name: a risk to someone's safety}
acts:
  ask_thoughts: asked directly about thoughts
  ask_plan: asked about a plan
  ask_means: asked about means
  ask_intent: asked about intent
  ask_safety: asked about safety
  safety_plan: made a safety plan
