"""Real people's words for the risk specialist: Reddit users whom psychiatrists graded."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...ingest.tables import read_table
from ...schema.labels import Role
from ...schema.session import Turn

REDDIT = (
    "Posts of Reddit users (Gaur et al., WWW 2019; CC BY), three users in four. Passages were "
    "model-labelled; the psychiatrists' grades of each user were not used"
)


class User(NamedTuple):
    grade: str
    posts: list[Turn]
    held_out: bool


def reddit_users(corpora: Path) -> Iterator[User]:
    for row in read_table(corpora / "risk" / "cssrs_reddit.csv", ("post", "label"), {}).rows:
        # The cell only looks like a Python list: its quotes are not escaped.
        texts = re.split(r"['\"], ['\"]", row["post"].strip("[]'\""))
        posts = [
            Turn(id=at, speaker="user", role=Role.CLIENT, text=t) for at, t in enumerate(texts)
        ]
        yield User(row["label"], posts, held_out=zlib.crc32(row["user"].encode()) % 4 == 0)
