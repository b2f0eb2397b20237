"""How a tool says that it failed, or must ask first."""


class ToolError(Exception):
    """An expected failure. Its text is shown to the model, so say what to do instead."""


class TransientError(ToolError):
    """A failure that may pass. An idempotent tool is tried once more."""


class Unconfirmed(Exception):
    """`ctx.confirm` ends the call with this. The gateway puts the question to the user."""

    def __init__(self, question: str) -> None:
        super().__init__(question)
        self.question = question
        self.postscript = ""  # shown after it, and no part of what is agreed to


class DefinitionError(ValueError):
    """A tool or an agent is declared wrongly. This stops the start."""
