# The words of the composed narrative and of the page's headings. {detail} is the evidence's own.
# A claim holds no number and no quotation: the page fills those in from the turns that it cites.
evidence:
  unassessed_alert:
    title: Ask directly about risk
    text: >-
      A disclosure of {detail} was not followed by a direct question about it.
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
    question: What told you to reflect here, and where else in the session could you have done so?
  open_question:
    title: Open question
    text: An open question leaves the direction to the client, who answers at length.
    followed: An open question draws out the client's own thoughts about change.
    question: What did the answer to this question tell you, and where could it lead next time?
  affirmation:
    title: Affirmation
    text: The therapist names a strength or an effort of the client's own.
  autonomy:
    title: Leaving the choice with the client
    text: The therapist makes plain that the decision is the client's.
  collaboration:
    title: Working together
    text: The therapist invites the client to work on it together, or asks their permission or view.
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
    text: The therapist covers this part of the manual, most clearly here.
    details:
      Evoking change talk:
        title: Evoking change talk
        text: The therapist asks for the client's own reasons and confidence instead of supplying them.
      Summarising: &summary
        title: Summarising
        text: The therapist draws the threads together, so that the client can hear them and correct them.
      Summary: *summary
      Planning:
        title: Planning together
        text: The therapist helps the client turn a wish into a step of their own.
      Agenda:
        title: Setting an agenda
        text: The therapist gives the session a plan that the client can see and shape.
      Mood check:
        title: Checking mood
        text: The therapist asks how the client has been, which lets them both track change.
      Homework review:
        title: Reviewing the homework
        text: The therapist returns to the work done between sessions, which shows that it matters.
      Guided discovery:
        title: Guided discovery
        text: The therapist's question lets the client examine the thought and reach their own conclusion.
      Work on a thought or behaviour:
        title: Putting a technique to work
        text: The therapist moves from talking about the problem to working on it in the session.
      New homework:
        title: Agreeing homework
        text: The therapist carries the session's work into a task for the week.
      Feedback:
        title: Asking for feedback
        text: The therapist invites the client to say what helped and what did not.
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
    text: Several questions come in one turn, and the client cannot answer them all. Pick one, then wait.
    rewording: What stands out most for you about that?
    question: Which of these questions did you most want answered?
  advice:
    title: Ask before advising
    text: >-
      The therapist offers a solution without asking first, which invites the client to
      argue against it. Find out their own ideas, then ask permission.
    followed: >-
      The therapist offers a solution without asking first, and the client answers with
      reasons not to change. Find out their own ideas, then ask permission.
    rewording: What ideas have you had yourself? I have a thought too, if you'd like to hear it.
    after_reflection: What ideas have you had about that yourself?
    question: What pulled you towards fixing the problem at this point?
    details:
      in reply to reluctance:
        title: Explore reluctance before answering it
        text: >-
          The client gives a reason not to change, and the therapist replies with the case for it.
          Reflect their side first, so that they need not defend it.
        rewording: So there are real reasons to leave things as they are. What's the other side of it, for you?
        after_reflection: What's the other side of it, for you?
        question: When the client argued against change, what made it hard to leave that unanswered?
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
      Reflect their side, and ask for their own concerns.
    rewording: You see it differently, and I'd like to understand. What, if anything, concerns you about it?
    after_reflection: What, if anything, concerns you about it?
    question: What did you feel just before you challenged the client, and what did they do next?
  missing_element:
    title: "Make room for: {detail}"
    text: The manual asks for this, and no turn clearly shows it. Check whether this session called for it.
    question: "The manual includes this: {detail}. Was leaving it out a choice, or did time run short?"
    details:
      Open questions:
        title: Ask open questions
        text: No question leaves the direction to the client, so they can only confirm the therapist's ideas.
        question: What might the client have told you, if the question had been theirs to take anywhere?
      Reflective listening:
        title: Reflect before moving on
        text: No clear reflection was found. Saying back what the client means shows that it was heard.
        after_reflection: Have I got that right?
        question: In the client's own terms, what were they trying to tell you?
      Affirmation:
        title: Name a strength or an effort
        text: No affirmation was found. Say what the client's words or efforts show about them.
        question: What does this client do well, and how could you tell them so?
      Seeking collaboration:
        title: Ask permission, and ask their view
        text: No request for the client's permission or view was found. Ask before you inform.
        question: Whose agenda was this conversation, and how could you share it?
      Emphasising autonomy:
        title: Say that the choice is theirs
        text: The client is not told that the decision is their own. Saying so makes change easier to consider.
        after_reflection: And what you do about it is up to you.
        question: How free do you think the client felt to say no?
      Evoking change talk:
        title: Ask for their own reasons
        text: No question asks why the client might want to change. Their reasons persuade them more than ours.
        question: What are this client's own reasons for change, and how could you hear more of them?
      Summarising: &no_summary
        title: Close with a summary
        text: No summary was found. Gather what the client said, and ask what is missing.
        question: What do you think the client took away, and how could you have checked?
      Summary: *no_summary
      Planning:
        title: Ask about a next step
        text: The client is not asked what they might do next. If they are ready, let them name a first step.
        question: How ready was the client to plan, and what told you so?
      Agenda:
        title: Agree an agenda
        text: No agenda was found. Settle at the start what the time is for.
        question: How did you and the client decide what to spend the time on?
      Mood check:
        title: Check mood at the start
        text: No mood check was found. A brief rating shows change, and can bring risk to light.
        question: How do you know whether this client is better or worse than last time?
      Homework review:
        title: Review the homework
        text: No review of homework was found. If a task was set, ask about it, or it will seem not to matter.
        question: What did the client try since you last met, and what did they learn?
      Guided discovery:
        title: Let the client do the discovering
        text: No guided discovery was found. Ask questions that let the client weigh the thought themselves.
        question: Which of the client's thoughts would you most like to examine with them?
      Work on a thought or behaviour:
        title: Work on a thought or behaviour
        text: No technique for change was found. Pick a thought or behaviour, and work on it in the session.
        question: Which thought or behaviour keeps this problem going, and how could you test it?
      New homework:
        title: Agree a task for the week
        text: No new homework was found. Agree a small task that follows from the session.
        question: What could the client practise before you next meet?
      Feedback:
        title: Ask for feedback
        text: The client is not asked how the session was for them. Leave time for that at the end.
        question: How do you think the client found this session, and how could you know?
  change_talk:
    title: Change talk
    text: The client leans towards change.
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
    question: What did you hear in these words, and where might they have led?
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
    question: When did you first sense this strain between you, and how will you open the next session?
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
manuals:
  mi: motivational interviewing
  cbt: cognitive behavioural therapy
