"""Whether two spellings name one company or one post. In doubt they do not: 京东 is not 京东方."""

import re
import unicodedata
from functools import lru_cache

_ALIASES = (
    "字节跳动 字节 bytedance",
    "阿里巴巴 阿里 alibaba",
    "腾讯 鹅厂 tencent",
    "哔哩哔哩 b站 bilibili",
    "拼多多 pdd",
    "小红书 xhs",
    "京东 jd",
    "华为 huawei",
    "蚂蚁 蚂蚁金服",
    "滴滴 滴滴出行",
    "大疆 大疆创新 dji",
    "米哈游 mihoyo",
    "虾皮 shopee",
    "微软 microsoft",
    "谷歌 google",
    "亚马逊 amazon",
    "英伟达 nvidia",
    "比亚迪 byd",
    "中兴通讯 中兴 zte",
    "海康威视 海康",
    "科大讯飞 讯飞",
    "理想汽车 理想",
    "小鹏汽车 小鹏",
    "蔚来汽车 蔚来 nio",
    "国家电网 国网",
    "招商银行 招行",
    "中国银行 中行",
    "中国工商银行 工商银行 工行",
    "中国农业银行 农业银行 农行",
    "中国建设银行 建设银行 建行",
    "交通银行 交行",
)
_KNOWN_AS = {name: names.split() for names in _ALIASES for name in names.split()}
_PLACE = "(?:北京|上海|深圳|广州|杭州|南京|成都|武汉|苏州|西安)市?"
_COMPANY_FORM = re.compile("(?:科技|技术|网络|信息|软件|集团|控股|股份|有限|责任|公司|inc|ltd|co)*")
_ENDING = re.compile(f"{_COMPANY_FORM.pattern}$")
_POST_FORM = re.compile("(?<=.)(?:开发|研发)?(?:工程师)?(?:岗位|岗|职位)?$")


def same_company(one: str, other: str) -> bool:
    """星澜 is 星澜科技 and 北京星澜科技有限公司, but 星澜科技 is not 星澜网络."""
    pairs = ((a, b) for a in _spellings(one) for b in _spellings(other))
    return any(_is_short_for(*sorted(pair, key=len)) for pair in pairs)


def similar_company(one: str, other: str) -> bool:
    return any(_overlap(a, b) for a in _spellings(one) for b in _spellings(other))


def is_named_in(company: str, text: str) -> bool:
    """Whether the text may speak of the company: 给星澜回邮件, of 北京星澜科技."""
    cores = (_ENDING.sub("", re.sub(f"^{_PLACE}", "", name)) for name in _spellings(company))
    return any(len(core) > 1 and core in _plain(text) for core in cores)


def same_title(one: str, other: str) -> bool:
    """后端 is 后端开发工程师, but 测试 is not 测试开发."""
    return bare_title(one) == bare_title(other)


def similar_title(one: str, other: str) -> bool:
    return _overlap(bare_title(one), bare_title(other))


def _is_short_for(short: str, long: str) -> bool:
    if len(short) < 2:
        return short == long
    before, found, after = long.partition(short)
    return bool(found and re.fullmatch(f"(?:{_PLACE})?", before) and _COMPANY_FORM.fullmatch(after))


def _overlap(one: str, other: str) -> bool:
    return bool(one and other) and (one in other or other in one)


@lru_cache(maxsize=2048)
def _spellings(company: str) -> list[str]:
    name = _plain(re.sub(f"[(（](?:中国|虚构|{_PLACE})[)）]", "", company))
    known = (names for alias, names in _KNOWN_AS.items() if _is_short_for(alias, name))
    return [name, *next(known, [])]


def bare_title(title: str) -> str:
    """The title without a generic ending, such as 工程师 or 岗."""
    name = _plain(title).replace("测试开发", "测开").replace("服务端", "后端")
    return _POST_FORM.sub("", name, count=1)


def _plain(text: str) -> str:
    return re.sub(r"[^\w+#]", "", unicodedata.normalize("NFKC", text).casefold()) or text
