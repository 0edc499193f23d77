"""Tells of every look-up and connection, in child processes too, and lets none past the mirror."""

import os
import sys

LOOKUPS = ("getaddrinfo", "gethostbyname", "gethostbyaddr", "getnameinfo")
SENDS = ("connect", "sendto", "sendmsg")
MIRROR = ("127.0.0.1", int(os.environ["MIRROR_PORT"]))


def watch(event, details):
    if not event.startswith("socket."):
        return
    call = event.removeprefix("socket.")
    if call in LOOKUPS or (call in SENDS and isinstance(details[1], tuple)):
        address = details[:2] if call in LOOKUPS else details[1]
        os.write(2, f"\nNETWORK {address}\n".encode())
        if address != MIRROR:
            raise OSError("The network is cut off.")


sys.addaudithook(watch)
