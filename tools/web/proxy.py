"""The proxy that the operator has named."""

import os
from urllib.request import getproxies, proxy_bypass


def proxy_for(scheme: str, host: str) -> str | None:
    """For channels and links: from HTTP_PROXY or HTTPS_PROXY, unless NO_PROXY lists the host."""
    variable = "https_proxy" if scheme in ("https", "wss") else "http_proxy"
    return _unless_bypassed(os.environ.get(variable) or os.environ.get(variable.upper()), host)


def system_proxy_for(scheme: str, host: str) -> str | None:
    """For models: also from ALL_PROXY, and from the settings of Windows and macOS."""
    named = getproxies()
    return _unless_bypassed(named.get(scheme) or named.get("all"), host)


def _unless_bypassed(proxy: str | None, host: str) -> str | None:
    if not proxy or proxy_bypass(host):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
