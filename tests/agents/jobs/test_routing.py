"""The router on the job agents. Both `.jsonl` files are model-written and model-labelled.

Study the errors of `intents.jsonl`, never those of `intents_held_out.jsonl`.
"""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from agents.models.client import Models
from agents.router import Router
from gateway.packs.loading import load_agents

AGENTS = load_agents(["agents.jobs"])


@pytest.fixture(scope="module")
def router():
    return Router(AGENTS, Models())


@pytest.fixture(params=["intents", "intents_held_out", "shared"])
def cases(request):
    path = Path(__file__).with_name(f"{request.param}.jsonl")
    if request.param == "shared":
        path = request.getfixturevalue("shared") / "cases" / "intents.jsonl"
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def bare(text):
    return re.sub(r"\W", "", text).lower()


async def test_unseen_messages_reach_their_agents_mostly_without_a_model(router, cases):
    right, local = [], []
    for case in cases:
        route = await router.route(case["text"], AGENTS, case["previous"], [])
        right.append(route.agent.name == case["agent"])
        if route.by == "local":
            local.append(right[-1])

    assert sum(right) >= 0.8 * len(cases)
    assert len(local) >= 0.7 * len(cases)
    assert sum(local) >= 0.95 * len(local)


def test_no_test_message_is_among_the_examples(cases):
    known = {bare(text) for agent in AGENTS for text in agent.examples}

    assert [case["text"] for case in cases if bare(case["text"]) in known] == []


def test_no_example_is_given_twice():
    counts = Counter(text for agent in AGENTS for text in agent.examples)

    assert [text for text, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("previous", [None, "chat"])
@pytest.mark.parametrize("tail", ["", "12", " 8841", " #a81f03", " u7_m19"])
async def test_small_talk_costs_no_call_whatever_id_follows_it(router, tail, previous):
    for text in ["你好", "在吗", "今天天气不错", "随便聊聊", "讲个笑话", "hello", "how are you"]:
        route = await router.route(text + tail, AGENTS, previous, [])
        assert (text, route.agent.name, route.by) == (text, "chat", "local")


async def test_the_scenes_of_a_season_follow_one_another(router):
    conversation = [
        ("你好呀 #2817", "chat"),
        ("27届本科，想找上海的后端，不要外包", "jobs"),
        ("那杭州呢", "jobs"),
        ("换一批", "jobs"),
        ("第二个详细说说", "jobs"),
        ("[文件] 简历.pdf", "profile"),
        ("对的", "profile"),
        ("我跟3号差在哪，按它改下项目经历", "profile"),
        ("深圳有新的嵌入式岗就告诉我，每晚八点", "jobs"),
        ("第二个我投了，还有美团后端也是今天投的", "tracker"),
        ("撤销", "tracker"),
        ("[图片]", "collect"),
        ("字节三面挂了", "tracker"),
        ("好焦虑啊", "chat"),
        ("周五下午三点面试，提前一小时叫我", "tracker"),
        ("改到四点", "tracker"),
        ("投递记录导成表格发我", "tracker"),
    ]
    previous = None
    for text, expected in conversation:
        previous = (await router.route(text, AGENTS, previous, [])).agent.name
        assert (text, previous) == (text, expected)
