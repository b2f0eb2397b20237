"""What every channel must do. Subclass `ChannelContract` in a test file, and name a `stand_in`."""

import pytest

pytest.register_assert_rewrite(f"{__name__}.choices", f"{__name__}.messages")

from gateway.testing.contract.choices import Choices  # noqa: E402
from gateway.testing.contract.messages import Messages  # noqa: E402

__all__ = ["ChannelContract"]


class ChannelContract(Messages, Choices):
    """Tests of what the stand-in's platform does not have are left out."""
