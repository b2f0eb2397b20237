"""The proxy that the environment names, for channels and links alike."""

import os
from urllib.request import proxy_bypass


def proxy_for(scheme: str, host: str) -> str | None:
    """From HTTP_PROXY or HTTPS_PROXY, unless NO_PROXY lists the host."""
    variable = "https_proxy" if scheme in ("https", "wss") else "http_proxy"
    proxy = os.environ.get(variable) or os.environ.get(variable.upper())
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
