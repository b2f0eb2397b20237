"""Markdown, parsed and written out again in a platform's dialect."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from gateway.channels.rendering.defusing import GAP, inert, printable, without_tags
from gateway.channels.rendering.dialect import Dialect
from gateway.channels.rendering.pieces import Piece

# CommonMark does not see the bold in **标题：**正文, which models write all the time.
_UNPARSED_BOLD = re.compile(r"\*\*([^*\s][^*]*)\*\*")
_UNSAFE_IN_LINK = str.maketrans({"(": "%28", ")": "%29", "|": "%7C"})


@cache
def _parser() -> MarkdownIt:
    """Indented text is not code in a chat, and a line such as `[1]: url` is meant to be seen."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    return parser.enable("table").disable(["code", "reference", "text_join"])


@lru_cache(maxsize=128)  # many get one announcement or digest, and a long text goes part by part
def write(markdown: str, dialect: Dialect) -> Piece:
    root = Node(_parser().parse(printable(markdown)))
    writer = _Writer(dialect.markup == "plain", dialect.line_break, dialect.tables)
    return Piece(writer.blocks(root), "\n\n", lambda text: inert(text.strip()))


@dataclass
class _Writer:
    plain: bool
    line_break: str
    tables_left: int

    def blocks(self, parent: Node) -> list[Piece | str]:
        return [self._block(node) for node in parent.children]

    def _block(self, node: Node) -> Piece | str:
        match node.type:
            case "heading":
                return Piece([self._prose(node)], dress=self._marked(f"{'#' * int(node.tag[1])} "))
            case "bullet_list" | "ordered_list":
                return self._list(node)
            case "blockquote":
                return Piece(self.blocks(node), "\n\n", partial(_prefixed, "> ", "> "))
            case "fence":
                fence = f"{node.markup}{''.join(re.findall(r'^[a-zA-Z0-9+#-]{1,20}', node.info))}\n"
                lines = node.content.removesuffix("\n").split("\n")
                return Piece(lines, "\n", self._marked(fence, f"\n{node.markup}"))
            case "table":
                return self._table(node)
            case "hr":
                return "————" if self.plain else "---"
        return self._prose(node)

    def _list(self, node: Node) -> Piece:
        numbers = [int(item.info) for item in node.children if item.info]
        counted = [numbers[0] + place for place in range(len(numbers))]
        if not numbers:
            marks = ["- "] * len(node.children)
        elif numbers == counted or len(set(numbers)) == 1:
            marks = [f"{number}. " for number in counted]
        else:  # as a list, the platform would number them afresh
            marks = [f"{'' if self.plain else GAP}{number}. " for number in numbers]
        parts = (part for item in node.children for part in item.children)
        tight = all(part.hidden for part in parts if part.type == "paragraph")
        joiner = self.line_break if tight else "\n\n"
        items = zip(marks, node.children, strict=True)
        return Piece([_item(mark, self.blocks(item), joiner) for mark, item in items], joiner)

    def _table(self, node: Node) -> Piece:
        lines = (row.children for section in node.children for row in section.children)
        head, *rows = ([str(self._prose(cell)) for cell in line] for line in lines)
        if rows and self.tables_left:
            self.tables_left -= 1
            top = f"{_table_row(head)}\n{_table_row(['---'] * len(head))}\n"
            return Piece([_table_row(row) for row in rows], "\n", self._marked(top))
        records = [_labelled(head, row) for row in rows] or [head]
        return Piece([_item("- ", each, self.line_break) for each in records], self.line_break)

    def _prose(self, block: Node) -> Piece:
        lines: list[list[Piece | str]] = [[]]
        for node in block.children[0].children:
            if node.type.endswith("break"):
                lines.append([])
            else:
                lines[-1].append(self._span(node, "".join(map(str, lines[-1][-1:]))))
        return Piece([Piece(line) for line in lines], self.line_break)

    def _span(self, node: Node, before: str = "") -> Piece | str:
        match node.type:
            case "strong" | "em":
                return self._emphasis(node, before)
            case "code_inline":
                pad = " " * ("`" in node.content)
                return Piece(
                    [node.content], dress=self._marked(node.markup + pad, pad + node.markup)
                )
            case "link" | "image":
                return Piece([self._link(node)])
            case "softbreak" | "hardbreak":
                return self.line_break
            case "text_special":  # an escape or an entity
                return without_tags(printable(node.content) if self.plain else node.markup)
        return without_tags(_UNPARSED_BOLD.sub(r"\1", node.content) if self.plain else node.content)

    def _emphasis(self, node: Node, before: str) -> Piece:
        """The marks in 15k*13，20k*14, in `__init__` and inside a bare link are not emphasis."""
        inner = [self._span(child) for child in node.children]
        if node.markup == "__" or (node.markup != "**" and re.search(r"[0-9A-Za-z/=]\Z", before)):
            mark = "\\*" if node.markup == "*" and not self.plain else node.markup
            return Piece([mark, *inner, mark])
        return Piece(inner, dress=self._marked(node.markup, node.markup))

    def _link(self, node: Node) -> str:
        url = str(node.attrs.get("href") or node.attrs.get("src") or "")
        leaves = (leaf for leaf in node.walk(include_self=False) if leaf.type != "image")
        label = without_tags(printable("".join(n.content for n in leaves if not n.children)))
        if not url:
            return label
        if self.plain:  # the space keeps what follows from being read as part of the address
            return (
                f"{url} " if node.markup == "autolink" or label in ("", url) else f"{label} {url} "
            )
        label = re.sub(r"[\[\]\\]", r"\\\g<0>", label)
        return f"[{label or url}]({url.translate(_UNSAFE_IN_LINK)})"

    def _marked(self, before: str, after: str = "") -> Callable[[str], str]:
        return str if self.plain else lambda text: f"{before}{text}{after}"


def _item(mark: str, content: Iterable[Piece | str], joiner: str) -> Piece:
    return Piece(list(content), joiner, partial(_prefixed, mark, " " * len(mark.lstrip(GAP))))


def _prefixed(first: str, others: str, text: str) -> str:
    return first + text.replace("\n", f"\n{others}")


def _table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _labelled(head: list[str], row: list[str]) -> list[str]:
    pairs = zip(head, row, strict=True)
    return [f"{label}：{cell}" if label else cell for label, cell in pairs if cell]
