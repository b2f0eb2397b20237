"""Which addresses a link from a stranger may lead to.

Connect as `Guard.route` says, never to the name itself: asked again, a name server can answer
differently.
"""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Self

from tools.errors import ToolError, TransientError
from tools.services import Service, Services
from tools.settings import Settings
from tools.web import texts
from tools.web.proxy import proxy_for

Resolver = Callable[[str], Awaitable[list[str]]]

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not public, though some versions of `is_global` say so. The last is Azure's host agent.
_SPECIAL = tuple(map(ip_network, ["192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32"]))
# What desktop proxies give out for every name: Clash and Surge, and sing-box's IPv6 ranges.
_FAKE = tuple(map(ip_network, ["198.18.0.0/15", "fc00::/18", "fdfe:dcba:9876::/48"]))
_TOP_LEVEL = re.compile(r"\.([a-z]{2,63}|xn--[a-z0-9-]{1,59})\.?\Z")
_LOCAL_DOMAINS = {
    *("localhost", "localdomain", "local", "internal", "intranet", "private"),
    *("lan", "home", "corp", "arpa", "svc"),
}


class FetchSettings(Settings):
    allow_private: bool = False


class PrivateAddress(ToolError):
    """The host is, or resolves to, an address that is not on the public internet."""


class _FakeAddress(PrivateAddress):
    """Only the proxy that gave it out knows where it leads."""

    def __init__(self, message: str, addresses: list[str]) -> None:
        super().__init__(message)
        self.addresses = addresses


@dataclass(frozen=True)
class Route:
    hosts: list[str]  # to try in turn: checked addresses, or the name for a proxy to resolve
    proxy: str | None


def is_public(address: str) -> bool:
    """Whether an IP address is on the public internet. Raises ValueError for anything else."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if inner := _embedded(ip):
            return is_public(str(inner))
        return ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _SPECIAL)


def _embedded(ip: IPv6Address) -> IPv4Address | None:
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour


def _is_fake(address: str) -> bool:
    return any(ip_address(address) in network for network in _FAKE)


def _is_public_name(host: str) -> bool:
    """False for an address in any spelling, and for a name that only an intranet can have."""
    found = _TOP_LEVEL.search(host.lower())
    return found is not None and found[1] not in _LOCAL_DOMAINS


async def _ask_system(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


class Guard(Service):
    def __init__(self, allow_private: bool = False, resolver: Resolver = _ask_system) -> None:
        self._allow_private = allow_private
        self._resolver = resolver

    @classmethod
    def build(cls, services: Services) -> Self:
        return cls(services.get(FetchSettings, FetchSettings()).allow_private)

    def permits(self, address: str) -> bool:
        return self._allow_private or is_public(address)

    async def resolve(self, host: str) -> list[str]:
        """The addresses of a name, or of an address in any spelling, if all are permitted."""
        try:
            addresses = await self._resolver(host)
        except (OSError, ValueError) as error:
            passing = getattr(error, "errno", None) == socket.EAI_AGAIN
            kind = TransientError if passing else ToolError
            raise kind(texts.UNKNOWN_HOST.format(host=host)) from None
        refused = [address for address in addresses if not self.permits(address)]
        if refused:
            is_fake = all(map(_is_fake, refused)) and _is_public_name(host)
            message = texts.PRIVATE.format(host=host)
            raise _FakeAddress(message, addresses) if is_fake else PrivateAddress(message)
        return addresses

    async def route(self, scheme: str, host: str, *, vouched: bool = False) -> Route:
        """Behind a proxy, a name may get a fake address or none, and so cannot be checked.

        It then passes only with HTTPS, where the server must prove that the name is its own, or if
        it is `vouched` for: a platform gave it, and not a user.
        """
        proxy = proxy_for(scheme, host)
        try:
            addresses, checked = await self.resolve(host), True
        except _FakeAddress as fake:
            addresses, checked = fake.addresses, False
        except ToolError as error:
            if isinstance(error, PrivateAddress) or not proxy:
                raise
            addresses, checked = [], False
        is_proven = _is_public_name(host) and (vouched or scheme == "https")
        if not (checked or is_proven or self._allow_private):
            raise PrivateAddress(texts.UNCHECKED.format(host=host))
        return Route([host] if proxy else addresses, proxy)
