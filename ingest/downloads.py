"""Fetching public corpora from their authors' repositories, in the layout that training reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx

from ..schema.errors import InputError, SettingsError
from ..schema.files import write_private
from ..schema.tables import write_csv
from .corpora import read_coded

GITHUB = "https://raw.githubusercontent.com"
_FOLDS = 4
_TIMEOUT_S = 60
_LARGEST_BYTES = 50 * 2**20


@dataclass(frozen=True)
class Corpus:
    repository: str
    files: tuple[str, ...]
    credit: str


_EMOTION_FILES = ("train.tsv", "dev.tsv", "test.tsv", "emotions.txt")
_EMOTION_GROUPS = ("ekman_mapping.json", "sentiment_dict.json")
CORPORA = {
    "annomi": Corpus(
        "uccollab/AnnoMI",
        ("AnnoMI-simple.csv", "AnnoMI-full.csv"),
        "Wu et al., ICASSP 2022 and Future Internet 2023. Its repository states no licence.",
    ),
    "goemotions": Corpus(
        "google-research/google-research",
        tuple(f"goemotions/data/{name}" for name in (*_EMOTION_FILES, *_EMOTION_GROUPS)),
        "Demszky et al., ACL 2020. CC BY 4.0.",
    ),
    "xed": Corpus(
        "Helsinki-NLP/XED",
        ("AnnotatedData/en-annotated.tsv", "Projections/de-projections.tsv"),
        "Öhman et al., COLING 2020. CC BY 4.0.",
    ),
}


def download(names: Sequence[str], out: Path, mirror: str = GITHUB) -> Iterator[tuple[Path, str]]:
    """Each corpus's folder and credit, once it is complete. Files already there are kept."""
    if unknown := [name for name in names if name.lower() not in CORPORA]:
        raise SettingsError(f"There is no corpus '{unknown[0]}'. Choose from {', '.join(CORPORA)}.")
    with httpx.Client(timeout=_TIMEOUT_S, follow_redirects=True) as client:
        for name in dict.fromkeys(map(str.lower, names or CORPORA)):
            corpus, folder = CORPORA[name], out / name
            for file in corpus.files:
                if not (path := folder / PurePosixPath(file).name).exists():
                    url = f"{mirror.rstrip('/')}/{corpus.repository}/HEAD/{file}"
                    write_private(path, _fetch(client, url, path))
            if name == "annomi" and not (folder / "folds.csv").exists():
                _write_folds(folder)
            yield folder, corpus.credit


def _fetch(client: httpx.Client, url: str, path: Path) -> bytes:
    def refusal(cause: str) -> InputError:
        return InputError(f"{url}: {cause}. Try again, or save that file yourself as {path}.")

    content = bytearray()
    try:
        with client.stream("GET", url) as response:
            if not response.is_success:
                raise refusal(f"the server answered {response.status_code}")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > _LARGEST_BYTES:
                    raise refusal("the file is far larger than the corpus")
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise refusal(f"the download failed ({type(error).__name__})") from None
    # A proxy's sign-in page would otherwise be kept, and trained on.
    if not content or "html" in response.headers.get("content-type", ""):
        raise refusal("the answer was a web page or empty, not the data")
    return bytes(content)


def _write_folds(folder: Path) -> None:
    """Videos are dealt in turn, by quality and length, so that folds are alike and share none."""
    sessions = read_coded(folder)
    ranked = sorted(
        sessions, key=lambda s: (s.session.info.attributes.get("quality", ""), len(s.labels))
    )
    videos = dict.fromkeys(coded.group for coded in reversed(ranked))
    folds = {video: place % _FOLDS + 1 for place, video in enumerate(videos)}
    rows = ({"transcript_id": s.session.id, "fold": folds[s.group]} for s in sessions)
    write_csv(folder / "folds.csv", ("transcript_id", "fold"), rows)
