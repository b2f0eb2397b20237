"""The gateway: channels, the durable engine, and the turn that joins them to the agents.

It is used through the `jobgate` command and its configuration. For packs, the names in
`__all__` of `cli`, `console` and `testing` are public too.
"""

__all__: list[str] = []
