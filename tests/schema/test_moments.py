from preceptor.schema.moments import replies
from preceptor.schema.session import Turn


def test_what_follows_a_very_long_monologue_is_a_reply_only_to_its_end():
    turns = [Turn(id=at, speaker="C", role="client", text="And then.") for at in range(300)]
    turns.append(Turn(id=300, speaker="T", role="therapist", text="That is a lot."))
    assert [bool(replies(turns, at, 1)) for at in (0, 100, 299)] == [False, True, True]
    assert [bool(replies(turns, at, 1, within=1)) for at in (298, 299)] == [False, True]
