"""The eight browser tools. Each acts on the page of the user who is speaking."""

from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from tools.browser.pool import Browsers, settle
from tools.context import DIRECT_ONLY, ToolContext
from tools.conversation import Attachment
from tools.errors import ToolError
from tools.store.files import Files
from tools.text import shortened
from tools.tool import tool
from tools.web.parts import PART_CHARS, RESULT_CHARS, Part, PartNumber, part_of

if TYPE_CHECKING:
    from playwright.async_api import Page

Selector = Annotated[str, "CSS 选择器，或 text=按钮上的文字"]

_SECONDS = 90  # a cold start, and then a slow page
_MAX_TEXT_CHARS = 500_000
# Cut inside the page, so that a huge value never reaches this process.
_TEXT = f"element => element.innerText.slice(0, {_MAX_TEXT_CHARS})"
_EVALUATE = f"""async script => {{
    const value = (0, eval)(script);
    const result = await (typeof value === "function" ? value() : value);
    return (JSON.stringify(result) ?? "null").slice(0, {PART_CHARS});
}}"""


@dataclass(frozen=True)
class View:
    url: str
    title: str
    content: Part


class BrowserTools:
    @tool(timeout=_SECONDS, max_chars=RESULT_CHARS)
    async def browser_navigate(self, ctx: ToolContext, url: str) -> View:
        """用浏览器打开网页，返回页面文字。仅在页面需要 JavaScript 或需要点击时使用。"""
        async with _page(ctx, url) as page:
            return await _view(page)

    @tool(timeout=_SECONDS, max_calls=6, max_chars=RESULT_CHARS)
    async def browser_click(self, ctx: ToolContext, selector: Selector) -> View:
        """点击当前页面上的一个元素，返回点击后的页面文字。"""
        async with _page(ctx) as page:
            await page.locator(selector).first.click()
            await settle(page)
        async with _page(ctx) as page:  # perhaps a new tab
            return await _view(page)

    @tool(timeout=_SECONDS)
    async def browser_fill(self, ctx: ToolContext, selector: Selector, text: str) -> None:
        """在当前页面的输入框里填入文字。不要填密码。"""
        async with _page(ctx) as page:
            await page.locator(selector).first.fill(text)

    @tool(idempotent=True, timeout=_SECONDS, max_chars=RESULT_CHARS)
    async def browser_read_text(
        self, ctx: ToolContext, selector: Selector = "body", part: PartNumber = 1
    ) -> View:
        """读取当前页面或其中一个元素的文字。"""
        async with _page(ctx) as page:
            return await _view(page, selector, part)

    @tool(timeout=_SECONDS)
    async def browser_screenshot(self, ctx: ToolContext) -> Attachment:
        """给当前页面截图并发给用户。返回的 id 是文件编号。"""
        async with _page(ctx) as page:
            image = await page.screenshot(type="jpeg")
        saved = await ctx.mine(Files).save("screenshot.jpg", image, "image")
        ctx.chat.attach(saved)
        return saved

    @tool(timeout=_SECONDS, max_chars=RESULT_CHARS)
    async def browser_evaluate(
        self, ctx: ToolContext, script: Annotated[str, "JavaScript 表达式或函数"]
    ) -> str:
        """在当前页面里运行脚本，返回结果的 JSON。"""
        async with _page(ctx) as page:
            return str(await page.evaluate(_EVALUATE, script))

    @tool(idempotent=True, writes=True, timeout=_SECONDS)
    async def browser_wait_for(self, ctx: ToolContext, selector: Selector) -> None:
        """等待当前页面上出现某个元素。"""
        async with _page(ctx) as page:
            await page.locator(selector).first.wait_for()

    @tool(idempotent=True, writes=True, timeout=_SECONDS)
    async def browser_close(self, ctx: ToolContext) -> None:
        """关闭浏览器页面，清除其中的 Cookie。"""
        await ctx.shared(Browsers).dismiss(ctx.user.id)


def _page(ctx: ToolContext, url: str | None = None) -> AbstractAsyncContextManager["Page"]:
    if ctx.session.is_group:
        ctx.chat.move_to_direct()
        raise ToolError(DIRECT_ONLY)
    return ctx.shared(Browsers).page(ctx.user.id, url)


async def _view(page: "Page", selector: str = "body", part: int = 1) -> View:
    text = await page.locator(selector).first.evaluate(_TEXT)
    return View(shortened(page.url, 1000), shortened(await page.title(), 200), part_of(text, part))
