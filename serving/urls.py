"""Where a session's words may be sent."""

from urllib.parse import urlsplit

from ..schema.errors import SettingsError
from ..schema.network import is_loopback


def checked_url(url: str, allow_remote: bool) -> str:
    """The server's root, whether `url` ends there, at /v1 or at an endpoint."""
    try:
        parts = urlsplit(url.strip())
        host, _ = parts.hostname, parts.port
    except ValueError:
        raise SettingsError("--writer: this URL's host or port is not valid.") from None
    if parts.scheme not in ("http", "https") or not host:
        raise SettingsError("--writer: a URL must start with http:// or https:// and a host.")
    if "@" in parts.netloc or parts.query:
        raise SettingsError("--writer: put the key in PRECEPTOR_API_KEY, not in the URL.")
    if not is_loopback(host) and not (allow_remote and parts.scheme == "https"):
        raise SettingsError(
            f"--writer: {host} is not this machine, and would be sent what was said in sessions. "
            "If the clinic allows that, use https:// and pass --allow-remote."
        )
    path = parts.path.rstrip("/").removesuffix("/completions").removesuffix("/chat")
    return f"{parts.scheme}://{parts.netloc}{path.removesuffix('/v1')}"
