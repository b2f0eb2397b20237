"""Playing a scene in which the model calls some tools, and the user taps choices."""

import re

from gateway.testing import calls_together, says


async def play(person, text, *steps, to, **options):
    """A step is a tool's name and its arguments. What is no reply, the model passes on."""

    def relay(request):
        unseen = (each for each in request.results[-len(steps) :] if not each.get("shown"))
        return says("\n".join(str(each.get("data") or each["error"]) for each in unseen))

    model = person.bot.model
    usual, model.default = model.default, relay
    model.script(calls_together(*steps))
    try:
        return await person.say(text, to=to, **options)
    finally:
        model.default = usual


def employers(text):
    """The first word of each numbered line."""
    return re.findall(r"^\d+\. (\S+)", text, re.M)


def choices(turn):
    """What each choice under an answer sends, by its label."""
    return {choice.label: choice.sends for choice in turn.choices}


async def tap(turn, label):
    return await turn.person.say(choices(turn)[label])
