from collections import Counter, defaultdict

from hypothesis import given
from hypothesis import strategies as st

from preceptor.finetune.splits import Member, Split, assign_parts, identify
from preceptor.schema.session import Session, Turn

TIES = st.lists(st.sampled_from("abcdefghijklmnop"), min_size=1, max_size=2).map(tuple)


@given(st.lists(st.builds(Member, TIES, st.none(), st.booleans()), min_size=1), st.integers(0, 9))
def test_no_tie_straddles_the_split_and_order_does_not_matter(members, seed):
    parts = assign_parts(members, seed)
    sides = defaultdict(set)
    for member, part in zip(members, parts, strict=True):
        for tie in member.ties:
            sides[tie].add(part)
    assert all(len(found) == 1 for found in sides.values())
    assert "train" in parts
    assert assign_parts(members[::-1], seed) == parts[::-1]


def test_shares_are_of_groups_and_follow_the_seed():
    members = [Member((f"client {n // 2}",)) for n in range(100)]
    assert Counter(assign_parts(members, 0)) == {"train": 72, "validation": 8, "test": 20}
    assert assign_parts(members, 0) != assign_parts(members, 1)


def test_the_test_part_is_the_fold_and_a_share_of_other_labelled_data():
    folded = [Member((f"video {n}",), fold=n % 4 + 1) for n in range(20)]
    own = [Member((f"client {n}",)) for n in range(10)]
    unlabelled = [Member((f"daic {n}",), testable=False) for n in range(10)]
    parts = assign_parts([*folded, *own, *unlabelled], 0)
    assert [part == "test" for part in parts[:20]] == [member.fold == 1 for member in folded]
    assert (parts[20:30].count("test"), parts[30:].count("test")) == (2, 0)


def test_a_recorded_session_is_known_by_its_words(tmp_path):
    def session(name, text):
        return Session(id=name, turns=[Turn(id=0, speaker="C", text=text)])

    Split(seed=0, train=[identify(session("1", "I slept badly."))]).save(tmp_path)
    split = Split.load(tmp_path)
    assert split.part_of(session("renamed", "i slept badly")) == "train"
    assert split.part_of(session("1", "I slept well.")) is None
