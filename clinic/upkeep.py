"""Backups, restoring one, and changing the key."""

from contextlib import closing
from pathlib import Path

from ..schema.files import write_private
from . import audit
from .database import Connection, connect, explained
from .errors import StoreError
from .keys import provide_key, read_key
from .settings import SETTINGS_FILE
from .store import DATABASE_FILE, NOTICE_FILE, Store, new_store_folder, open_database, operator


def back_up(store: Store, target: Path, key_file: Path) -> None:
    """A whole store in a new folder, under the same key. The workspace can be running."""
    store.log(operator(), "backup", detail=str(target.resolve()))
    with store.connection() as db:
        _copy(db, store.folder, target, key_file)


def restore(backup: Path, target: Path, key_file: Path) -> None:
    """Into a new folder, and only from a backup whose pages and audit log are sound."""
    # Not as a Store, which would migrate it: the release that made it could then not read it.
    with closing(open_database(backup, key_file)) as db, explained(backup):
        audit.verify(db, backup)
        _copy(db, backup, target, key_file)
    with Store(target, key_file) as store, store.change(operator(), "restore", detail=str(backup)):
        store.run("DELETE FROM sign_ins")


def rotate_key(store: Store, key_file: Path, new_key_file: Path) -> None:
    """One transaction: after a crash, either the old key or the new opens the whole store."""
    key = provide_key(new_key_file, store.folder)
    if key.lower() == read_key(key_file).lower():
        raise StoreError(f"{new_key_file}: this is the present key. Name a file that is not there.")
    with store.connection() as db:
        # Leaving WAL mode is refused while another program has the store open with the old key.
        db.execute("PRAGMA journal_mode = DELETE")
        db.execute(f"PRAGMA rekey = \"x'{key}'\"")
    # SQLCipher reports no error when a rekey fails, so try the new key.
    try:
        connect(store.folder / DATABASE_FILE, key).close()
    except StoreError:
        raise StoreError(
            f"{store.folder}: the key was not changed, and the old one still holds. "
            "The disk needs as much free space as the store takes."
        ) from None
    store.log(operator(), "rotate_key")


def _copy(db: Connection, folder: Path, target: Path, key_file: Path) -> None:
    with new_store_folder(target):
        # The head goes first, so that it is never ahead of the log beside it.
        for name in (audit.HEAD_FILE, SETTINGS_FILE, NOTICE_FILE):
            write_private(target / name, (folder / name).read_bytes())
        with closing(connect(target / DATABASE_FILE, read_key(key_file))) as copy:
            if db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
                raise StoreError(f"{folder}: the store is damaged. Use an earlier backup.")
            with explained(target):
                db.backup(copy)
