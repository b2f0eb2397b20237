"""The adapters. Each is imported only when the configuration has a channel of its type."""

from collections.abc import Iterator, Mapping
from importlib.metadata import entry_points

ENTRY_POINTS = "jobgate.channels"
TERMINAL = "terminal"
WEB = "web"

_BUILT_IN = {
    "feishu": "gateway.channels.feishu.settings:FeishuSettings",
    "dingtalk": "gateway.channels.dingtalk.settings:DingTalkSettings",
    "wechat": "gateway.channels.wechat.ilink.settings:ILinkSettings",
    "wechat_mp": "gateway.channels.wechat.mp.settings:OfficialAccountSettings",
    "wecom": "gateway.channels.wechat.wecom.settings:WeComSettings",
}


class _Types(Mapping[str, str]):
    """Installed packages are searched only for a type that is not built in."""

    def __getitem__(self, kind: str) -> str:
        return _BUILT_IN.get(kind) or entry_points(group=ENTRY_POINTS)[kind].value

    def __iter__(self) -> Iterator[str]:
        return iter([*_BUILT_IN, *sorted(entry_points(group=ENTRY_POINTS).names - {*_BUILT_IN})])

    def __len__(self) -> int:
        return sum(1 for _ in self)


SETTINGS_OF_TYPE = _Types()  # the name of each type's ChannelSettings class
