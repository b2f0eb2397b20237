"""The configured models by role, with retries and the fallback. Tools reach it by `ctx.shared`."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from agents.chaining import chained
from agents.models.connection import Connection
from agents.models.endpoint import Endpoint
from agents.models.settings import ModelsSettings
from agents.models.wire import (
    AskModel,
    ModelError,
    ModelReply,
    ModelRequest,
    NoReply,
    NotYet,
    Role,
    Usage,
)
from tools.backoff import back_off
from tools.services import Service

MAX_RETRY_AFTER = 20  # seconds; nobody in a chat waits for more
HUNG_SECONDS = 60

_ROLES_TO_ASK: dict[Role, tuple[Role, ...]] = {
    "chat": ("chat", "fallback"),
    "router": ("router", "chat", "fallback"),
}

log = logging.getLogger(__name__)


class AroundModel(Protocol):
    """The half of a middleware that sees model calls."""

    async def model_call(self, request: ModelRequest, proceed: AskModel) -> ModelReply: ...


@dataclass(frozen=True)
class FailedRequest:
    """One model has failed a request, and so have its retries."""

    role: str
    model: str
    error: ModelError
    began: float
    is_last: bool  # no other model is asked


class Models(Service):
    def __init__(
        self,
        settings: ModelsSettings | None = None,
        middleware: Sequence[AroundModel] = (),
        on_failure: Callable[[FailedRequest], Awaitable[None]] | None = None,
    ) -> None:
        self._on_failure = on_failure
        self._connections: dict[object, Connection] = {}
        self._endpoints: dict[str, Endpoint] = {}
        self._complete = chained((layer.model_call for layer in middleware), self._ask)
        for role, model in settings or ():
            if model is not None:
                account = (model.url, model.api_key)
                if account not in self._connections:
                    self._connections[account] = Connection(model)
                self._endpoints[role] = Endpoint(model, self._connections[account], role)

    def has(self, role: Role) -> bool:
        return bool(self._candidates(role))

    async def complete(self, request: ModelRequest) -> ModelReply:
        """Raises ModelError, after the retries and the fallback."""
        if not self.has(request.role):
            raise ModelError("unset", f"models.{request.role} is not configured")
        return await self._complete(request)

    async def transcribe(self, audio: bytes) -> str:
        if not self.has("speech"):
            raise ModelError("unset", "models.speech is not configured")
        endpoint = self._endpoints["speech"]
        try:
            return await endpoint.transcribe(audio)
        except ModelError as error:
            _log_failure(endpoint, error)
            raise

    async def close(self) -> None:
        for connection in self._connections.values():
            await connection.close()

    def adapted_fields(self, role: Role) -> list[str]:
        """The fields that this model has refused, which are now changed or left out."""
        return list(self._endpoints[role].adaptation.taken)

    def _candidates(self, role: Role) -> list[Endpoint]:
        """The models to ask, in order. One that has just hung comes last, to spare the wait."""
        roles = _ROLES_TO_ASK.get(role, (role,))
        endpoints = [self._endpoints[each] for each in roles if each in self._endpoints]
        return sorted(endpoints, key=lambda each: time.monotonic() < each.hung_at + HUNG_SECONDS)

    async def _ask(self, request: ModelRequest) -> ModelReply:
        began, wasted = time.monotonic(), Usage()
        # The router can guess without a model, and the user is waiting.
        once = request.role == "router"
        candidates = self._candidates(request.role)[: 1 if once else None]
        for endpoint in candidates:
            has_fallback, asked_at = endpoint is not candidates[-1], time.time()
            retries = 0 if once else endpoint.settings.retries
            for attempt in range(retries + 1):
                try:
                    reply = await endpoint.complete(request)
                except ModelError as error:
                    _log_failure(endpoint, error)
                    failure, wasted = error, wasted + error.usage
                else:
                    seconds = time.monotonic() - began
                    return replace(reply, usage=reply.usage + wasted, seconds=seconds)
                if attempt == retries or not _worth_retrying(failure, has_fallback):
                    break
                await asyncio.sleep(max(failure.retry_after, back_off(attempt)))
            is_last = not has_fallback or failure.kind == "moderation"
            await self._note(endpoint, failure, asked_at, is_last=is_last)
            if is_last:
                break
        failure.usage = wasted
        raise failure

    async def _note(
        self, endpoint: Endpoint, error: ModelError, began: float, *, is_last: bool
    ) -> None:
        if isinstance(error, NoReply):
            endpoint.hung_at = time.monotonic()
        if self._on_failure:
            model = endpoint.settings.model
            await self._on_failure(FailedRequest(endpoint.role, model, error, began, is_last))


def _worth_retrying(error: ModelError, has_fallback: bool) -> bool:
    if isinstance(error, NoReply):  # the user has waited long enough for one that hangs
        return isinstance(error, NotYet) and not has_fallback
    return error.kind == "unavailable" and error.retry_after <= MAX_RETRY_AFTER


def _log_failure(endpoint: Endpoint, error: ModelError) -> None:
    cause = str(error) if log.isEnabledFor(logging.DEBUG) else str(error).partition(":")[0]
    log.warning("model %s failed (%s): %s", endpoint.settings.model, error.kind, cause)
