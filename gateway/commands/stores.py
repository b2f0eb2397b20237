"""The built-in commands' way to the gateway's own tables."""

from tools.store.owned import Owned


class Account(Owned):
    """Asked for in a group, it moves the command to the direct chat."""


class Conversation(Account):
    """For what concerns only the chat that the command was given in."""

    open_in_groups = True
