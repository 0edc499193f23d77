# `shown_by` lists skills, and labels of the behaviour and question tasks.
# A clinic's element whose name matches the regular expression `also_called` borrows them.
name: cbt
overview: >-
  Cognitive behavioural therapy is structured and works on present problems. Therapist and client
  look together at how situations, automatic thoughts, feelings and behaviour keep low mood or
  anxiety going. They test beliefs against the evidence, try things out between sessions, and
  record the results in diaries and thought records.
elements:
  - name: Agenda
    also_called: agenda|plan (for |of )?(the |today's )?session|session plan
    description: Set the agenda together at the start, and agree which items matter most today.
    example: What would you like to put on our agenda today, and what should come first?
    shown_by: [agenda]
    fits: [start]
  - name: Mood check
    also_called: mood (check|rating|review)|check(ing)?[ -]in\b|(review|rate|check) \w* ?(mood|symptom)|symptom (review|check)
    description: Check the client's mood and symptoms since the last session, with a rating.
    example: How has your mood been this week, from zero to ten?
    shown_by: [mood_check]
    fits: [start]
  - name: Homework review
    also_called: (review|go over|check|discuss)\w* (\w+ ){0,3}(homework|diary|home practice|between-session|task)|(homework|diary|practice) review
    description: Review the homework from last session, what it showed and what got in the way.
    example: How did you get on with what we planned last time? What did you notice?
    shown_by: [homework_review]
    fits: [start]
  - name: Guided discovery
    also_called: guided discovery|socratic|(identif|challeng|examin|question|test)\w* (\w+ ){0,2}(thought|thinking|belief|evidence)
    description: >-
      Use Socratic questions to help the client identify automatic thoughts and beliefs, weigh
      the evidence and reach their own conclusions.
    example: What went through your mind just then? What is the evidence for and against it?
    shown_by: [guided_discovery]
    fits: [advice, input]
  - name: Work on a thought or behaviour
    also_called: restructuring|thought record|behaviou?ral experiment|cognitive (and behaviou?ral )?technique
    description: >-
      Apply a technique for change, such as cognitive restructuring with a thought record,
      a behavioural experiment, activity scheduling, exposure or problem solving.
    example: Shall we take that thought and test it together?
    shown_by: [intervention]
  - name: Summary
    also_called: summar|recap|sum(ming)? up
    description: Summarise the main points of the session and what the client has learned.
    example: Let's sum up. What are you taking away from today?
    shown_by: [summary]
    fits: [end]
  - name: New homework
    also_called: homework|between-session|home practice|before the next session
    description: Agree on a specific homework task to practise before the next session.
    example: What could you try this week to carry this on, and what might get in the way?
    shown_by: [homework_set]
    fits: [end]
  - name: Feedback
    also_called: ^feedback$|(ask|seek|invit|elicit|get)\w* (\w+ |client's ){0,3}feedback|(client|patient)('s)? feedback
    description: Ask the client for feedback on how the session went and what was unhelpful.
    example: How was today for you? Was there anything I got wrong or missed?
    shown_by: [feedback]
    fits: [end]
