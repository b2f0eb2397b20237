"""Whether a platform still takes sends for a session, as far as counting can tell."""

import math
import time
from collections.abc import Mapping
from typing import Literal

from gateway.channels.base import Channel, Window
from gateway.people.rows import ChatRow, Reachable

Purpose = Literal["reply", "late", "push"]


def sends_left(window: Window, session: Reachable, purpose: Purpose) -> int:
    """Replies leave the reserve to reminders, and late messages leave room for the reply."""
    for_replies = window.sends - window.reserve
    allowed = {"push": window.sends, "reply": for_replies, "late": max(for_replies // 2, 1)}
    return int(allowed[purpose] - session.sends)


def why_shut(window: Window | None, session: Reachable, purpose: Purpose) -> str | None:
    if window is None:
        return None
    if not window.sends:
        return "the platform lets this account only reply"
    if time.time() > session.heard_at + window.seconds:
        return f"the user has not written for {window.seconds / 3600:g} hours"
    if sends_left(window, session, purpose) <= 0:
        return f"{session.sends} of {window.sends} sends are used since the user last wrote"
    return None


def open_until(session: ChatRow, channels: Mapping[str, Channel]) -> float:
    """The moment after which a push to the session would be held."""
    if session.channel not in channels or session.shut:
        return 0
    window = channels[session.channel].capabilities.window
    if why_shut(window, session, "push"):
        return 0
    return session.heard_at + window.seconds if window else math.inf
