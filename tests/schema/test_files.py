import pytest

from preceptor.schema.errors import SettingsError, safe_cause
from preceptor.schema.files import decode, is_file, load_yaml, write_private
from preceptor.schema.settings import TriageSettings
from preceptor.schema.tables import csv_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_survives_the_encodings_that_people_save(encoding):
    text = "Client: I’m at the café – £5, “naïve”.\r\n"
    assert decode(text.encode(encoding), "a.txt") == text


def test_a_config_shows_all_its_faults_at_once(tmp_path):
    path = tmp_path / "triage.yaml"
    path.write_text("alert_from: 3\nalrt: 1\n")
    with pytest.raises(SettingsError, match=r"triage.yaml: alert_from: .*; alrt: "):
        load_yaml(TriageSettings, path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "report.json"
    write_private(path, "old")
    with pytest.raises(UnicodeEncodeError):
        write_private(path, "\ud800")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_librarys_message_is_never_repeated():
    assert "sister" not in safe_cause(ValueError("cannot parse 'my sister'"))


def test_formulas_stay_text_and_numbers_stay_numbers():
    rows = [{"a": "=1+1", "b": -2}, {"a": " @x"}]
    assert csv_text(["a", "b"], rows) == "a,b\r\n'=1+1,-2\r\n' @x,\r\n"


def test_a_forbidden_file_is_not_taken_for_an_absent_one(tmp_path, monkeypatch):
    (tmp_path / "key").touch()
    assert [is_file(tmp_path / name) for name in ("key", "none", ".")] == [True, False, False]

    def refuse(_):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(type(tmp_path), "stat", refuse)
        is_file(tmp_path / "key")
