import pytest

from agents.document_tool import read_document
from agents.models.client import Models
from agents.models.settings import ModelsSettings
from gateway.testing.model import says
from tests.agents.jobs.collect.material import CSV, picture
from tools.errors import ToolError
from tools.store.files import Files, files


async def test_the_file_just_sent_is_read_by_its_owner_alone(context):
    file = await context("lin").mine(Files).save("a.csv", CSV)

    assert "| 云杉网络 | 测试开发 |" in (await read_document(context("lin"))).content.text
    for stranger in (context("zhou"), context("lin", group=True)):
        with pytest.raises(ToolError, match="没有这个文件"):
            await read_document(stranger, file.id)


@pytest.mark.both_databases
async def test_an_old_file_is_read_only_when_the_user_names_it(context, database):
    file = await context().mine(Files).save("简历.txt", "林的电话".encode())
    await database.write(lambda c: c.execute(files.update().values(created_at=0)).rowcount)

    with pytest.raises(ToolError, match="没有这个文件"):
        await read_document(context(text="看看这个网页"), file.id)
    assert "林的电话" in (await read_document(context(text="读 简历.txt"), file.id)).content.text


async def test_a_picture_needs_the_vision_model(context, model):
    await context().mine(Files).save("a.png", picture(), "image")
    with pytest.raises(ToolError, match="无法读取"):
        await read_document(context())

    context.services[Models] = Models(ModelsSettings(vision=model.settings))
    model.script(says("海报上的字"))

    assert (await read_document(context())).content.text == "海报上的字"
