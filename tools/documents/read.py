"""Bytes to a document. The content decides the format, since names are often wrong or missing.

Each reader is imported when its format is first met, with the libraries behind it.
"""

import io
import re
import zipfile
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from tools.documents import limits, texts
from tools.documents.document import Document, Unreadable
from tools.documents.worker_process import in_worker_process
from tools.text import storable

LIGHT_BYTES = 32 << 10

_ZIP, _OLE, _PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF"
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".docx", ".pdf")
# Slides, books and programs are ZIP files too.
_OTHER_FORMATS = {"[Content_Types].xml", "ppt", "mimetype", "META-INF", "Index", "OFD.xml"}
_HTML = re.compile(r"\s*<(?:[!?]|(?:html|head|body|meta|table|div|script|style|title)\b)", re.I)
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]])')
_SCRIPT = re.compile(  # a variable, a JSONP call, or what Python prints
    r"(?:\s*(?://.*|/\*(?s:.*?)\*/))*+"  # the comments that head a generated file
    r"\s*(?:(?:(?:export +)?(?:var|let|const) +)?[\w.$]+ *[=(]|export default)\s*[\[{]"
    r"|\s*\[?\{'",
    re.A,
)
_FENCED = re.compile(r"```\w*(\n[^`]*)```")
_PIPE_TABLE = re.compile(r"^[ |:]*+-++[: ]*+\|[-:| ]*$|^#{1,6} ", re.M)


async def read_document(data: bytes, name: str = "", url: str = "", *, user: str = "") -> Document:
    """Raises `Unreadable`. `url` is where a page came from, and `user` whose share it takes."""
    limits.check_size(len(data), limits.MAX_BYTES)
    light = len(data) <= LIGHT_BYTES and not data.startswith((_ZIP, _OLE)) and _PDF not in data
    return await in_worker_process(parse, data, name, url, light=light, user=user)


def parse(data: bytes, name: str = "", url: str = "", *, in_archive: bool = False) -> Document:
    try:
        document = _parse(data, PurePath(name).suffix.lower(), url, in_archive)
    except (Unreadable, MemoryError):
        raise
    except RecursionError:
        raise Unreadable(texts.TOO_DEEP.format(limit=limits.MAX_DEPTH), "too large") from None
    except Exception as error:  # each library has its own errors for a damaged file
        raise Unreadable(texts.CORRUPT) from error
    filled = (table for table in document.tables if any(map(any, table.rows)))
    tables = [replace(table, file=table.file or name) for table in filled]
    limits.check_tables(tables)
    if not (document.text.strip() or tables or document.data or document.images):
        raise Unreadable(texts.EMPTY, "empty")
    return replace(document, tables=tables, url=url)


def _parse(data: bytes, suffix: str, url: str, in_archive: bool) -> Document:
    import filetype

    if data.startswith(_ZIP):
        return _zipped(data, in_archive)
    if data.startswith(_OLE):
        return _old_office(data)
    if data[:1024].lstrip().startswith(_PDF):
        from tools.documents.pdf import read_pdf

        return read_pdf(data)
    # Some formats are known by two letters, which a text may start with too.
    if b"\0" in data[:1024] and (kind := filetype.guess(data)):
        if not kind.mime.startswith("image/"):
            raise Unreadable(texts.UNSUPPORTED, "unsupported")
        return Document(images=[data])
    document = _text(data, suffix, url)
    if suffix in _BINARY_SUFFIXES and document.text.strip() and not document.tables:
        raise Unreadable(texts.CORRUPT)  # sites do export HTML and CSV tables under these names
    return document


def _zipped(data: bytes, in_archive: bool) -> Document:
    from tools.documents.archive import read_archive
    from tools.documents.workbook import read_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    unpacked = sum(part.file_size for part in parts)
    limits.check_size(unpacked, limits.MAX_UNPACKED_BYTES, texts.TOO_BIG_UNPACKED)
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable(texts.ENCRYPTED, "encrypted")
    folders = {part.filename.partition("/")[0] for part in parts}
    if "word" in folders:
        from tools.documents.word import read_word

        return read_word(data)
    if folders & {"xl", "content.xml"}:
        return read_workbook(data)
    if in_archive or folders & _OTHER_FORMATS:
        raise Unreadable(texts.UNSUPPORTED, "unsupported")
    return read_archive(data, partial(parse, in_archive=True))


def _old_office(data: bytes) -> Document:
    from tools.documents.workbook import read_workbook

    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(texts.ENCRYPTED, "encrypted")
    if "WordDocument".encode("utf-16-le") in data:
        raise Unreadable(texts.UNSUPPORTED, "unsupported")
    return read_workbook(data)


def _text(data: bytes, suffix: str, url: str) -> Document:
    from charset_normalizer import from_bytes

    from tools.documents.delimited import read_delimited
    from tools.documents.json_values import in_script, read_json

    decoded = from_bytes(data, cp_isolation=["utf_8", "gb18030", "utf_16"]).best()
    if decoded is None:
        raise Unreadable(texts.CORRUPT if suffix in _BINARY_SUFFIXES else texts.NOT_TEXT)
    text = re.sub(r"\r\n?", "\n", storable(str(decoded))).lstrip("\ufeff").rstrip("\x1a")
    if fenced := _FENCED.fullmatch(text.strip()):  # as copied from a chat
        text = fenced[1]
    if not re.search(r"[^\s,;]", text):
        return Document()
    if _SCRIPT.match(text):
        return Document(text, data=list(in_script(text)))
    if _JSON.match(text) or (suffix in (".json", ".jsonl") and not _HTML.match(text)):
        return read_json(text)
    is_markdown = suffix in (".md", ".markdown")
    is_html = not is_markdown and (suffix in (".html", ".htm") or _HTML.match(text))
    is_table = suffix in (".csv", ".tsv")
    if is_html or is_markdown or (not is_table and _PIPE_TABLE.search(text)):
        from tools.documents.markup import read_html, read_markdown

        limits.check_size(len(data), limits.MAX_MARKUP_BYTES)
        return read_html(text, url) if is_html else read_markdown(text, url)
    return read_delimited(text, certain=is_table)
