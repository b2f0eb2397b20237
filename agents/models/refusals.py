"""What a provider's error means. Its own codes and words count for more than the HTTP status."""

import re

from agents.models.wire import Failure, ModelError
from tools.text import shortened, storable

MAX_DETAIL_CHARS = 300

_BY_STATUS: dict[int, Failure] = {
    401: "credentials",
    402: "balance",
    403: "credentials",
    451: "moderation",
}
_BY_WORDS: dict[Failure, tuple[str, ...]] = {
    "moderation": (
        "Content Exists Risk",  # DeepSeek
        "data_?inspection_?failed|inappropriate content",  # Qwen
        r"code\W+1301\b|敏感(内容|词|信息)",  # Zhipu
        r"\(102[67]\)|code\W+102[67]\b|new_sensitive",  # MiniMax
        r"Sensitive\w*Detected|TextRiskDetection",  # Doubao
        "content_filter|content_policy_violation|considered high risk",  # OpenAI, Azure, Kimi
        "PROHIBITED_CONTENT|censorship_blocked|flagged (as|by|for)",
    ),
    "unavailable": ("Allocated quota exceeded|#token-limit",),  # Qwen's `insufficient_quota`
    "balance": (
        r"code\W+1113\b|余额不足|欠费",  # Zhipu
        "Arrearage|FreeTierOnly",  # Qwen
        r"\(1008\)|code\W+1008\b",  # MiniMax
        "account_?overdue",  # Doubao, Baidu
        "insufficient_(user_)?quota|exceeded_current_quota|billing_(hard_limit|not_active)",
        "insufficient[ _](account )?(balance|credits?|funds)",
        "balance is (insufficient|too low|not enough)|credits are depleted",
    ),
    "credentials": ("API key not valid|API_KEY_INVALID",),  # Gemini's, which is a 400
}


class Refusal(ModelError):
    """The provider's answer to a request. `said` is the whole of it."""

    def __init__(self, status: int | None, said: object, retry_after: str = "") -> None:
        self.status, self.said = status, storable(str(said))
        detail = f"HTTP {status}: {self.said}" if status else f"an error in the reply: {self.said}"
        super().__init__(
            _kind(status, str(_without_echoes(said))),
            shortened(detail, MAX_DETAIL_CHARS),
            retry_after=float(retry_after) if retry_after.isdecimal() else 0,
        )


def _without_echoes(said: object) -> object:
    """A server that validates with pydantic quotes the request, and so the user, under `input`."""
    if isinstance(said, dict):
        return {key: _without_echoes(value) for key, value in said.items() if key != "input"}
    return [*map(_without_echoes, said)] if isinstance(said, list) else said


def _kind(status: int | None, said: str) -> Failure:
    for kind, patterns in _BY_WORDS.items():
        if re.search("|".join(patterns), said[:2000], re.IGNORECASE):
            return kind
    is_passing = status is None or status in (408, 409, 429) or status >= 500
    return "unavailable" if is_passing else _BY_STATUS.get(status or 0, "rejected")
