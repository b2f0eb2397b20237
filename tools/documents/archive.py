"""A ZIP of files, as one document. An examination publishes its posts in this way."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from charset_normalizer import from_bytes

from tools.documents import limits, texts
from tools.documents.document import Document, Unreadable
from tools.documents.litter import is_litter
from tools.text import shortened, storable

Parse = Callable[[bytes, str], Document]

_UTF_8 = 1 << 11  # the flag of a name whose encoding is stated


def read_archive(data: bytes, parse: Parse) -> Document:
    """A file of a kind that cannot be read is left out, and named. A damaged one refuses all."""
    documents: dict[str, Document] = {}
    skipped: list[str] = []
    unpacked = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name, member in _members(archive):
            limits.check_size(member.file_size, limits.MAX_BYTES)
            content = archive.read(member)
            unpacked += _unpacked_size(content)
            limits.check_size(unpacked, limits.MAX_UNPACKED_BYTES, texts.TOO_BIG_UNPACKED)
            if document := _member(content, name, parse):
                documents[name] = document
                limits.check_tables([each for read in documents.values() for each in read.tables])
            else:
                skipped.append(texts.SKIPPED_FILE.format(name=name))
    if not documents:
        raise Unreadable(texts.NOTHING_IN_ARCHIVE, "unsupported" if skipped else "empty")
    return _joined(documents, skipped)


def _members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not is_litter(_path(member.filename))
    ]
    limits.check_count(len(files), limits.MAX_FILES, texts.TOO_MANY_FILES)
    return [(_name(member), member) for member in files]


def _name(member: zipfile.ZipInfo) -> str:
    """Windows in China writes names in GBK, and macOS in UTF-8. Neither says so."""
    if member.flag_bits & _UTF_8:
        return storable(member.filename)
    written = member.orig_filename.encode("cp437")
    decoded = from_bytes(written, cp_isolation=["utf_8", "gb18030"]).best()
    return storable(str(decoded or member.filename))


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("../", ""))


def _unpacked_size(content: bytes) -> int:
    """A workbook is itself packed."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return len(content)
    with zipfile.ZipFile(io.BytesIO(content)) as inner:
        return sum(part.file_size for part in inner.infolist())


def _member(content: bytes, name: str, parse: Parse) -> Document | None:
    try:
        document = parse(content, name)
    except Unreadable as error:
        if error.cause in ("unsupported", "empty") or str(error) == texts.NOT_TEXT:
            return None
        text = texts.IN_ARCHIVE.format(name=shortened(name, 80), problem=error)
        raise Unreadable(text, error.cause) from None
    return document if document.text or document.tables else None


def _joined(documents: dict[str, Document], skipped: list[str]) -> Document:
    tables = [
        replace(table, headings=(_path(name).stem, *table.headings), file=name)
        for name, document in documents.items()
        for table in document.tables
    ]
    parts = documents.values()
    prose = (f"# {name}\n\n{document.markdown()}" for name, document in documents.items())
    return Document(
        "\n\n".join(prose) if any(part.text for part in parts) else "",
        tables,
        [value for part in parts for value in part.data],
        skipped=[*skipped, *(each for part in parts for each in part.skipped)],
        files=list(documents),
    )
