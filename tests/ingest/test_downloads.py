"""Against a server of the test's own, laid out as GitHub's raw files are."""

import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from preceptor.ingest.corpora import read_coded
from preceptor.ingest.downloads import CORPORA, download
from preceptor.schema.errors import PreceptorError

HEADER = "transcript_id,mi_quality,video_url,interlocutor,utterance_text,main_therapist_behaviour\n"
ANNOMI = HEADER + "".join(
    f"{n},{'low' if n < 8 else 'high'},video{n // 2},therapist,How are you?,question\n"
    for n in range(24)
)
GERMAN = "Helsinki-NLP/XED/HEAD/Projections/de-projections.tsv"


class Handler(SimpleHTTPRequestHandler):
    def send_header(self, keyword, value):
        """The server's `faults` replace headers of the German file's answer."""
        faults = self.server.faults if self.path.endswith(GERMAN) else {}
        super().send_header(keyword, faults.get(keyword, value))

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    root = tmp_path / "mirror"
    for name, corpus in CORPORA.items():
        for file in corpus.files:
            path = root / corpus.repository / "HEAD" / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(ANNOMI if name == "annomi" else f"Grüße from {path.name}", "utf-8")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        server.url, server.root, server.faults = f"http://127.0.0.1:{server.server_port}", root, {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_every_corpus_arrives_with_its_credit(preceptor, mirror, tmp_path):
    printed = preceptor("download", "--out", tmp_path, "--mirror", mirror.url).stdout
    assert (tmp_path / "xed/de-projections.tsv").read_bytes() == (mirror.root / GERMAN).read_bytes()
    assert (tmp_path / "goemotions/emotions.txt").read_text("utf-8") == "Grüße from emotions.txt"
    assert all(corpus.credit in printed for corpus in CORPORA.values())


def test_annomis_folds_keep_videos_whole_and_share_out_poor_sessions(mirror, tmp_path):
    [(folder, _)] = download(["AnnoMI"], tmp_path, mirror.url)
    sessions = read_coded(folder)
    assert len({(coded.group, coded.fold) for coded in sessions}) == 12
    poor = [coded.fold for coded in sessions if coded.session.info.attributes["quality"] == "low"]
    assert Counter(poor) == {1: 2, 2: 2, 3: 2, 4: 2}


@pytest.mark.parametrize(
    ("faults", "cause"),
    [({"Content-type": "text/html"}, "web page"), ({"Content-Length": "9999"}, "download failed")],
)
def test_a_bad_answer_is_not_kept_and_a_rerun_fetches_only_that(mirror, tmp_path, faults, cause):
    mirror.faults = faults
    with pytest.raises(PreceptorError, match=cause):
        list(download(["xed"], tmp_path, mirror.url))
    assert [path.name for path in (tmp_path / "xed").iterdir()] == ["en-annotated.tsv"]
    mirror.faults = {}
    (mirror.root / "Helsinki-NLP/XED/HEAD/AnnotatedData/en-annotated.tsv").unlink()
    list(download(["xed"], tmp_path, mirror.url))
    assert (tmp_path / "xed/de-projections.tsv").exists()


def test_a_missing_file_or_an_unknown_corpus_is_named(mirror, tmp_path):
    (mirror.root / GERMAN).unlink()
    with pytest.raises(PreceptorError, match=r"de-projections\.tsv: the server answered 404"):
        list(download(["xed"], tmp_path, mirror.url))
    with pytest.raises(PreceptorError, match="Choose from annomi, goemotions, xed"):
        list(download(["daic"], tmp_path, mirror.url))
