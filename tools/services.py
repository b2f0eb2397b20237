"""The objects that all users share, reached through `ctx.shared`."""

from dataclasses import dataclass
from typing import Any, Self
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class Site:
    """The gateway's own settings that a tool may need."""

    url: str  # where users' phones reach the gateway
    timezone: ZoneInfo


class Service:
    """Shared by all users, built on first use, and closed when the gateway stops."""

    @classmethod
    def build(cls, services: "Services") -> Self:
        """Override this to take settings or other services from `services`."""
        return cls()

    async def close(self) -> None:
        """Release what the service holds."""


class Services(dict[type, Any]):
    """Instances by their class: those given at the start, and each `Service` asked for since."""

    def __init__(self, *given: object) -> None:
        super().__init__({type(instance): instance for instance in given})

    def __missing__(self, kind: type) -> Service:
        if not issubclass(kind, Service):
            raise KeyError(f"{kind.__name__} is not a Service, and the gateway provides none")
        service = self[kind] = kind.build(self)
        return service

    async def close(self) -> None:
        for service in reversed(list(self.values())):
            if isinstance(service, Service):
                await service.close()
