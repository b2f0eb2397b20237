"""Each connection is an open file, and each WeChat account keeps one. The usual limit is 1,024."""

import sys
from contextlib import suppress

ENOUGH = 4096
_WANTED = (10_240, 65_536)  # macOS may refuse more than the first


def raise_limit() -> str:
    """Raise the limit as far as allowed. Returns a warning, with its fix, if it stays too low."""
    if sys.platform == "win32":
        return ""
    import resource

    for wanted in _WANTED:
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if not 0 <= limit < ENOUGH:
        return ""
    return (
        f"only {limit} files may be open, and each WeChat account or connection takes one; "
        "raise the hard limit (ulimit -Hn, or LimitNOFILE in systemd)"
    )
