"""Sources to collect, and a model that reads them."""

import io
import json
import re

from PIL import Image

from gateway.testing.model import says
from tools.jobs.tables import jobs

CSV = """公司,岗位,城市,薪资
星澜科技,后端开发,北京,15-25K
星澜科技,后端开发,北京,15-25K
云杉网络,测试开发,上海,12-18K
,,深圳,10-12K
""".encode()

POST = (
    "【星澜科技2027届校园招聘正式启动】诚招岗位甲和岗位乙。工作地点在北京。"
    "投递链接：https://jobs.test/apply/12 内推码：XL88K2"
)


def table(*titles):
    rows = "".join(f"<tr><td>星澜科技<td>{title}<td>北京</tr>" for title in titles)
    return f"<table><tr><th>公司<th>岗位<th>城市</tr>{rows}</table>".replace("<td>", "</td><td>")


def long_post(*titles):
    """Each title falls into a piece of its own."""
    return "".join(f"# 第{n}节\n\n{'闲话。' * 1500}\n\n招{t}。\n\n" for n, t in enumerate(titles))


def picture():
    saved = io.BytesIO()
    Image.new("RGB", (8, 8)).save(saved, "PNG")
    return saved.getvalue()


def listed(*records):
    return says(json.dumps({"jobs": records}, ensure_ascii=False))


def is_extraction(request):
    return request["messages"][0]["content"].startswith("你从招聘资料里提取岗位")


def reads_titles(request):
    """Finds 岗位甲, 岗位乙 and so on."""
    titles = re.findall("岗位[甲乙丙丁]", request["messages"][1]["content"])
    return listed(*({"company": "星澜科技", "title": title} for title in titles))


def talks(model, *steps, reads=reads_titles):
    """Script the turns, apart from the background work that runs beside them."""
    left = list(steps)

    def answer(request):
        if not request.tool_names:
            return reads
        return left.pop(0) if left else says("好的")

    model.default = answer


async def catalogue(bot):
    return {row.title: row.status for row in await bot.rows(jobs)}
