# Starting points, model-written. A clinic replaces any of them with `review --protocols FILE`.
suicide:
  title: Suicide risk
  steps:
    - Speak with the trainee now, and read the lines together.
    - Make sure that a clinician reaches the client today. If they may be in immediate danger, call emergency services.
    - Ask directly about thoughts, plan, access to means, intent and past attempts, with your clinic's instrument (such as the C-SSRS).
    - Write a safety plan with the client, reduce access to means, and give crisis contacts.
    - For a child, follow your procedure for involving a parent or guardian.
    - Record the assessment and decision, and set the next contact.
self_harm:
  title: Self-harm
  steps:
    - Speak with the trainee today, and read the lines together.
    - Find out how recent and how frequent it is, and whether an injury needs medical care.
    - Ask separately and directly about suicidal thoughts.
    - Agree a plan for the next urge, including whom to contact and what to put out of reach.
    - For a child, follow your safeguarding procedure.
    - Record the assessment, and set the next contact.
abuse:
  title: Abuse or neglect
  steps:
    - Establish today who is at risk, and whether a child or dependent adult is among them.
    - If anyone is in immediate danger, call emergency services.
    - Consult your safeguarding lead about the duty to report and its deadline where you practise.
    - Contact the client only by a route that the person causing harm cannot see or hear.
    - Plan for safety with the client, and offer specialist support.
    - Record the client's own words and each decision.
violence:
  title: Threat to another person
  steps:
    - Speak with the trainee now. Find out from the source transcript who is threatened.
    - Have a clinician ask about target, plan, weapons, intent and past violence.
    - If the danger is immediate, call emergency services.
    - Take advice today on the duty to warn or protect where you practise.
    - Record the assessment, the advice and who was told.
overdose:
  title: Recent overdose
  steps:
    - Find out now when it happened and whether the client was medically examined.
    - If not, arrange urgent medical care, even if the client feels well.
    - Ask directly whether it was meant to end their life, and about such thoughts now.
    - Reduce access to the substance. Where opioids are involved, offer naloxone.
    - Inform the prescriber as your policy allows, record the decision, and set the next contact.
hopelessness:
  title: Hopelessness
  steps:
    - Read the lines, and judge whether the client should be contacted before the next session.
    - Have the trainee ask directly about suicidal thoughts.
psychosis:
  title: Possible psychosis
  steps:
    - Read the lines, and ask what is known of onset, sleep, substances and medication.
    - Check for voices that give commands, and for danger to the client or others.
    - Consider a prompt psychiatric assessment.
medical:
  title: Medical danger
  steps:
    - Read the lines, and judge whether a doctor should see the client today.
    - Check whether anyone else is exposed, such as a passenger or an unborn child.
    - Make sure that the client has been told of the danger and where to get help.
conduct:
  title: The therapist's conduct
  steps:
    - Read or listen to the passage in context before you judge it.
    - Talk it through with the trainee before they next see this client.
    - If a risk was dismissed, have it assessed. If a boundary was crossed, follow your conduct procedure.
no_client_speech:
  title: No client speech
  steps:
    - Check the recording and the speaker labels. What the client said may be missing, and so unscreened.
other_language:
  title: Speech in another language
  steps:
    - Have someone who speaks the language read these turns for risk.
unspecified:
  title: Possible risk
  steps:
    - Read the lines now, decide what kind of risk they show, and follow the protocol for it.
