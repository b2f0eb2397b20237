import re
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

from agents import Agent
from agents import texts as agent_texts
from gateway import texts
from gateway.languages import sentences_in, speaking
from tests.program import CHECKOUT

CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
ENGLISH = sentences_in("en")


def blanks_in(sentence):
    if isinstance(sentence, dict):
        return {key: blanks_in(each) for key, each in sentence.items()}
    parts = Formatter().parse(sentence) if isinstance(sentence, str) else ()
    return {name for _, name, _, _ in parts if name}


@pytest.mark.parametrize("module", [name for name in ENGLISH if name.endswith(".texts")])
def test_a_translation_has_the_blanks_of_its_original(module):
    originals = {name: getattr(import_module(module), name) for name in ENGLISH[module]}

    assert blanks_in(ENGLISH[module]) == blanks_in(originals)


@pytest.mark.parametrize("path", sorted((CHECKOUT / "gateway").rglob("texts.py")), ids=str)
def test_every_sentence_of_the_gateway_has_a_translation(path):
    module = ".".join(path.relative_to(CHECKOUT).with_suffix("").parts)
    chinese = {name for name in vars(import_module(module)) if name.isupper()} - {"MARKERS"}

    assert module.startswith("gateway.jobs") or chinese == set(ENGLISH[module])


def test_all_that_the_controller_tells_the_user_has_a_translation():
    to_the_user = Path(agent_texts.__file__).read_text("utf-8").partition("# To the user")[2]

    assert set(re.findall(r"^(\w+) =", to_the_user, re.M)) == set(ENGLISH["agents.texts"])


def test_no_module_keeps_a_sentence_from_before_the_language_was_set():
    source = "".join(path.read_text("utf-8") for path in (CHECKOUT / "gateway").rglob("*.py"))

    assert set(re.findall(r"^from \S+\.texts import (.+)", source, re.M)) <= {"MARKERS"}


def test_the_language_is_put_back():
    with speaking("en"):
        assert texts.YES == "Confirm"
    assert texts.YES == "确认"


async def test_an_english_bot_says_nothing_in_chinese(make_bot):
    lin = (await make_bot(agents=[Agent("a", "Orders")], language="en", models={})).user("lin")
    for text in ("/help", "/agents", "/agent x", "/timezone", "/whoami", "/hlep", "hi", "/forget"):
        await lin.say(text)
    await lin.say("cancel")
    await lin.say(files={"a.png": b"a"}, kind="image")

    assert lin.texts[-2] == "Cancelled. What I asked about was not done."
    assert CHINESE.findall("".join(lin.texts)) == []
