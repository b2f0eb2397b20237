"""Choices as a card of buttons, which WeCom takes only as a message of its own."""

from collections.abc import Sequence

from gateway.channels import texts
from tools.reply import Choice
from tools.text import Json

MAX_BUTTONS = 6


def card(choices: Sequence[Choice], task_id: str) -> Json:
    """A button's key comes back with its tap. Its number keeps two alike apart."""
    buttons = [
        {"text": choice.label, "style": 2 if place else 1, "key": f"{place}:{choice.sends}"}
        for place, choice in enumerate(choices)
    ]
    fields = {"task_id": task_id, "main_title": {"title": texts.CHOOSE}, "button_list": buttons}
    return {
        "msgtype": "template_card",
        "template_card": {"card_type": "button_interaction"} | fields,
    }


def sends_of(key: str) -> str:
    return key.partition(":")[2]
