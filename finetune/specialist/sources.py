"""What a model card says that a specialist learned from."""

from ...schema.session import CodedSession
from ...schema.specialist import SeenSession
from ...schema.text import fingerprint

ANNOMI = (
    "AnnoMI (Wu et al., ICASSP 2022 and Future Internet 2023; expert annotators). "
    "Its repository states no licence"
)
COMMENTS = "GoEmotions (Demszky et al., ACL 2020; paid raters; CC BY 4.0), training split"
WRITTEN = "Examples that are model-written and model-labelled; no clinician has checked them"


def seen(coded: CodedSession) -> SeenSession:
    texts = (turn.text for turn in coded.session.turns)
    return SeenSession(id=coded.session.id, fingerprint=fingerprint(texts))
