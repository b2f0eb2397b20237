"""The accounts of a channel: the configured token, and those that QR login has stored."""

from dataclasses import asdict, dataclass, field

from gateway.channels.port import Port
from gateway.channels.wechat.ilink.settings import ILinkSettings
from gateway.messages import digest
from tools.text import Json

CONFIGURED = "token"


@dataclass(frozen=True)
class Account:
    id: str  # of the person who scanned, so that scanning again replaces their dead token
    base_url: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class Accounts:
    port: Port
    settings: ILinkSettings

    async def all(self) -> dict[str, Account]:
        return await self._starting_with("")

    async def find(self, account_id: str) -> Account | None:
        return (await self._starting_with(account_id)).get(account_id)

    async def add(self, account: Account) -> None:
        await self.port.keep({f"account/{account.id}": asdict(account)})

    async def remove(self, account_id: str) -> None:
        """The person's data stays, and is theirs again if they scan again."""
        await self.port.keep(dict.fromkeys((f"account/{account_id}", f"cursor/{account_id}")))

    async def cursor(self, account: Account) -> str:
        """Where polling goes on. A cursor that was stored under an earlier token is ignored."""
        name = f"cursor/{account.id}"
        stored = (await self.port.state(name)).get(name, {})
        return str(stored.get(digest(account.token), ""))

    async def _starting_with(self, prefix: str) -> dict[str, Account]:
        stored = await self.port.state(f"account/{prefix}")
        accounts = [Account(**fields) for fields in stored.values()]
        if token := self.settings.token:
            accounts.append(Account(CONFIGURED, self.settings.base_url, token.get_secret_value()))
        return {account.id: account for account in accounts}


def cursor_state(account: Account, cursor: str) -> Json:
    """To be stored with the messages that came before it."""
    return {f"cursor/{account.id}": {digest(account.token): cursor}}
