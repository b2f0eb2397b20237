"""Models invent links and referral codes, and a student would act on them."""

import re

from tools.jobs.normalise.links import links, referral_code, referral_code_in_prose
from tools.text import Json


def grounded(record: Json, source: str) -> Json:
    """The record without the links and codes that the source does not hold."""
    plain = source.replace("\\", "")  # Markdown's escapes
    return {field: _checked(field, value, plain) for field, value in record.items()}


def _checked(field: str, value: object, source: str) -> str:
    parts = value if isinstance(value, list) else [value]
    text = "、".join(str(part) for part in parts if part is not None).replace(r"\/", "/")
    for link in links(text):
        address = link.partition("://")[2].rstrip("/")
        if not _holds(source, address):
            text = re.sub(
                rf"(?:https?://)?{re.escape(address)}/?(?![\w/?#-])", "", text, flags=re.A
            )
    read_code = referral_code if field == "referral_code" else referral_code_in_prose
    while (code := read_code(text)) and not _holds(source, code):
        text = text.replace(code, "")
    return text


def _holds(source: str, token: str) -> bool:
    """Whole: /job/1 is not in /job/12."""
    return bool(re.search(rf"(?<![a-zA-Z0-9]){re.escape(token)}(?!/?[a-zA-Z0-9])", source))
