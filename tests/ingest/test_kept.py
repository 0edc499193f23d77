"""What is kept of a recording can be read only with that recording."""

import hashlib

import pytest

from preceptor.ingest.media.kept import kept

SAID = b'{"text": "I told my sister Rosalind."}'


@pytest.fixture
def keep(tmp_path):
    def keep(sound, said):
        (tmp_path / "visit.wav").write_bytes(sound)
        return kept(tmp_path, "transcript.json", [tmp_path / "visit.wav"], "1", lambda: said)

    return keep


def test_it_is_made_once_and_holds_no_readable_word(keep, tmp_path):
    assert keep(b"one", SAID) == keep(b"one", b"again") == SAID
    (file,) = tmp_path.glob("recordings/*")
    assert b"Rosalind" not in file.read_bytes()


def test_another_recording_cannot_open_it_and_a_damaged_one_is_redone(keep, tmp_path):
    keep(b"one", SAID)
    (first,) = tmp_path.glob("recordings/*")
    keep(b"two", b"other")
    (second,) = set(tmp_path.glob("recordings/*")) - {first}
    first.replace(second)
    assert keep(b"two", b"redone") == b"redone"


def test_an_earlier_versions_plain_transcript_is_used_and_sealed(keep, tmp_path):
    plain = tmp_path / "recordings" / f"{hashlib.sha256(b'1one').hexdigest()[:16]}.transcript.json"
    plain.parent.mkdir()
    plain.write_bytes(SAID)
    assert keep(b"one", b"again") == keep(b"one", b"again") == SAID
    assert not plain.exists()
