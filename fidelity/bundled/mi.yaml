# `shown_by` lists skills, and labels of the behaviour and question tasks.
# A clinic's element whose name matches the regular expression `also_called` borrows them.
name: mi
overview: >-
  Motivational interviewing is a collaborative conversation about change. The counsellor listens
  more than they talk, and explores the client's mixed feelings about a behaviour without arguing
  for either side. The reasons for change come from the client: what they want, what matters to
  them, how ready and how confident they feel. The decision stays with the client.
elements:
  - name: Open questions
    also_called: open(-ended| ended)? question
    description: Ask questions that invite the client to describe their own view and experience.
    example: What would you like to be different?
    shown_by: [open]
    fits: [closed, start]
  - name: Reflective listening
    also_called: reflecti(ve|ons?)\b|reflect (back|what)|active listening|paraphras
    description: Say back what the client means and feels, as a statement, more often than you ask.
    example: So what you're telling me is … Have I got that right?
    shown_by: [reflection]
    fits: [change, sustain, story]
  - name: Affirmation
    also_called: affirm|praise
    description: Notice and name the client's strengths, efforts and values.
    example: You've been open with me and given this real thought. That takes effort.
    shown_by: [affirmation]
    fits: [change, story]
  - name: Seeking collaboration
    also_called: permission|collaborat|partnership|(elicit|ask)\W(provide|offer)
    description: Ask permission before informing or advising, and ask what the client makes of it.
    example: Would it be all right if I shared something, and you tell me what you make of it?
    shown_by: [collaboration]
    fits: [input, start]
  - name: Emphasising autonomy
    also_called: autonomy|(personal|client's|patient's) choice
    description: Make plain that whether, when and how to change is the client's own choice.
    example: What you do about this is up to you.
    shown_by: [autonomy]
    fits: [sustain, advice, end]
  - name: Evoking change talk
    also_called: evok|evocation|change talk|(importance|confidence|readiness) (ruler|scale)|pros and cons|decisional balance|(elicit|build|enhanc)\w* motivation
    description: >-
      Draw out the client's desire, ability, reasons and need to change, and how important
      change is to them.
    example: If you did decide to change this, what would be your best reasons?
    shown_by: [evocation]
    fits: [change, sustain, story]
  - name: Summarising
    description: Gather what the client has said, both sides of it, and offer it back.
    example: Let me pull together what you've told me, and you say what I've missed.
    shown_by: [summary]
    fits: [end]
  - name: Planning
    also_called: (change|action|agree a|agree on a|make a) plan|^planning|next steps|goal[ -]setting|set\w* (\w+ )?goals
    description: When the client is ready, help them choose a goal and their own next steps.
    example: Where does this leave you? What might a first step be?
    shown_by: [planning, goal]
    fits: [end]
