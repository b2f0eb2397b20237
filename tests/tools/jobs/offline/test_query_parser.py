import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tools.jobs.finding.criteria import Criteria
from tools.jobs.offline.query_parser import read_request

NOW = datetime(2026, 10, 14, 10, tzinfo=ZoneInfo("Asia/Shanghai"))  # a Wednesday


def read(text):
    return read_request(text, NOW)


def test_a_whole_sentence_becomes_filters():
    assert read("27届本科，想找上海的后端，不要外包").criteria == Criteria(
        places=("上海",), keywords=(("后端",),), years=(2027,), degree="本科", excluded=("外包",)
    )


@pytest.mark.parametrize(
    ("said", "understood"),
    [
        ("ＪＡＶＡ　北京", "北京，java"),
        ("北京海淀区 Java开发工程师", "北京，海淀，java"),
        ("阿里 开发", "阿里，开发"),
        ("上海 C++ C#", "上海，c++，c#"),
        ("佛山东莞的制造业", "佛山或东莞，制造业"),
        ("四川成都 前端", "成都，前端"),
        ("江浙沪的供应链岗位", "江浙沪，供应链"),
        ("北上广 国企", "北京或上海或广州，国企"),
        ("宁德时代", "宁德时代"),
        ("北京银行", "北京银行"),
        ("美的 有赞 联想", "美的，有赞，联想"),
        ("华为还招人吗", "华为"),
        ("小红书和b站有运营岗没", "小红书或b站，运营"),
        ("研二，找北京的日常实习，做nlp的", "北京，nlp，实习，硕士可投"),
        ("双非本 2027 校招", "校招，2027届，本科可投"),
        ("985硕士", "硕士可投"),
        ("go 25k+", "go，月薪25K以上"),
        ("1万5以上", "月薪15K以上"),
        ("两万以上", "月薪20K以上"),
        ("年包30w往上的岗位", "月薪25K以上"),
        ("日薪300以上的实习", "实习，月薪6.5K以上"),
        ("360 安全", "360，安全"),
        ("有哪些国企这周截止", "国企，10月18日前截止"),
        ("三天内截止", "10月17日前截止"),
        ("月底前截止", "10月31日前截止"),
        ("1月5日前截止", "1月5日前截止"),
        ("京东的内推码有吗", "京东，有内推码"),
        ("排除外包和培训机构", "不要外包，不要培训机构"),
        ("上海的后端不要外包的", "上海，后端，不要外包"),
        ("非外包 后端 -996", "后端，不要外包，不要996"),
        ("不要求经验的", "不要求经验"),
        ("把实习的去掉", "不要实习"),
        ("工资高的排前面", "薪资从高到低"),
        ("find backend jobs in Shanghai", "上海，backend"),
        ("想找北京以外的后端", "后端，不要北京"),
        ("除了北京以外 后端", "后端，不要北京"),
        ("非国企 非北京", "不要北京，不要国企"),
        ("双非 北京", "北京"),
        ("外包就不要了", "不要外包"),
        ("后端 25k以下", "后端，月薪25K以下"),
        ("不超过20k", "月薪20K以下"),
        ("不低于15k", "月薪15K以上"),
        ("不要低于15k的", "月薪15K以上"),
        ("上海，8000以下的不考虑", "上海，月薪8K以上"),
        ("我是硕士，本科双非", "硕士可投"),
        ("博士后 上海", "上海，博士后"),
        ("4K 视频 剪辑", "4k，视频，剪辑"),
        ("120203K", "120203k"),
        ("不要 外包 销售", "不要外包，不要销售"),
        ("不要求基层工作经历", "不要求经验"),
        ("15k到20k", "月薪15K以上，月薪20K以下"),
        ("26届和27届都行", "2026届或2027届"),
        ("想回山西当高中数学老师", "山西，高中数学，老师"),
        ("海关 英语", "海关，英语"),
        ("广东 省考 三不限 招人多的", "广东，省考，三不限，招得多的在前"),
        ("国考 不限专业", "国考，不限专业"),
        ("27秋招", "校招，2027届"),
        ("2026年秋招", "校招"),
        ("11月底前截止", "11月30日前截止"),
        ("有啥岗位", "全部岗位"),
    ],
)
def test_code_understands(said, understood):
    assert str(read(said).criteria) == understood


@pytest.mark.parametrize(
    ("said", "after"),
    [
        ("那杭州呢", "杭州，字节，后端，本科可投，不要外包"),
        ("前端的呢", "上海，字节，前端，本科可投，不要外包"),
        ("那腾讯呢", "上海，后端，腾讯，本科可投，不要外包"),
        ("再加个成都", "上海或成都，字节，后端，本科可投，不要外包"),
        ("再加上前端", "上海，字节，后端或前端，本科可投，不要外包"),
        ("只看云原生", "上海，字节，后端，云原生，本科可投，不要外包"),
        ("不考虑上海", "字节，后端，本科可投，不要上海，不要外包"),
        ("外包也行", "上海，字节，后端，本科可投"),
        ("杭州也行，实习也可以", "上海或杭州，字节，后端，本科可投，不要外包"),
        ("测试也行", "上海，字节，后端或测试，本科可投，不要外包"),
        ("去掉服务端", "上海，字节，本科可投，不要外包"),
        ("去掉“本科可投”", "上海，字节，后端，不要外包"),
        ("去掉不要外包", "上海，字节，后端，本科可投"),
        ("去掉销售", "上海，字节，后端，本科可投，不要销售，不要外包"),
        ("学历不限，城市不限", "字节，后端，不要外包"),
    ],
)
def test_a_follow_up_changes_only_what_it_names(said, after):
    request = read(said)

    assert request.mode == "refine"
    assert str(request.applied_to(read("上海 字节 后端 本科 不要外包").criteria)) == after


@pytest.mark.parametrize(
    "said",
    [
        "外包的就别给我了",
        "不要硕士",
        "上海 别给我外包",
        "不要27届的",
        "不 要 外包",
        "不要 外包 上海 后端",
    ],
)
def test_a_refusal_that_cannot_be_honoured_is_never_read_as_a_wish(said):
    assert read(said).unread


@pytest.mark.parametrize("said", ["语音识别算法", "别墅设计", "不锈钢 销售", "不用笔试的"])
def test_a_word_that_only_looks_like_a_refusal_is_read(said):
    assert not read(said).unread


@pytest.mark.parametrize("piece", [" ", "不要", "1", "1-", "的", "以外", "a", "去掉", "也", "ﷺ"])
@pytest.mark.usefixtures("no_collections")
def test_the_longest_text_is_read_at_once(piece):
    read("上海 后端")  # compiles the patterns
    began = time.thread_time()

    read(f"上海{piece * 19_000}后端")

    assert time.thread_time() - began < 0.05


PIECES = (
    "不要 去掉 的 或 上海 后端 20k 0 99999999999 万 以上 届 27 截止 天内 月 2月30日 新发布 { } - ，"
)


@given(st.text() | st.lists(st.sampled_from([*PIECES.split(), " "])).map("".join))
def test_any_text_can_be_read_and_described(text):
    criteria = read(text).criteria

    assert str(criteria)
    assert all(rest != criteria for _, rest in criteria.parts())
