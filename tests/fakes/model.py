from gateway.testing.model import *  # noqa: F403
from gateway.testing.model import ScriptedModel as FakeModel  # noqa: F401
