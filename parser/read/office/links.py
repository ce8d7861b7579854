"""An office file without its links to other files, some of which LibreOffice follows whatever its settings."""

import io
import re
import zipfile
import zlib

from lxml import etree

from ...errors import ParseError

_HREF = "{http://www.w3.org/1999/xlink}href"
#: Within an OpenDocument package, a part is named by a plain relative path.
_OUTSIDE = re.compile(r"^\s*(?:[\w+.-]+:|[/\\])|\.\.|%")
_LINKING_PARTS = (".rels", "content.xml", "styles.xml")


def without_links(content: bytes) -> bytes:
    """Hyperlinks stay, since nothing is loaded from them."""
    if content.startswith(b"{\\rtf"):
        return re.sub(rb"(?i)INCLUDEPICTURE", b"QUOTE", content)  # the picture that is stored with the field stays
    if not content.startswith(b"PK"):
        return _cut(content) or content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            cut = {own: _cut(archive.read(own)) for own in archive.infolist() if own.filename.endswith(_LINKING_PARTS)}
            if not any(cut.values()):
                return content
            with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
                for member in archive.infolist():
                    copy.writestr(member.filename, cut.get(member) or archive.read(member))
    except (zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, EOFError) as error:
        raise ParseError(f"the file is damaged: {error}") from error
    return file.getvalue()


def _cut(xml: bytes) -> bytes | None:
    """None if it has no such link, or is no XML."""
    try:
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError:
        return None
    links = [(own, _HREF) for own in root.iterfind(f".//*[@{_HREF}]") if etree.QName(own).localname != "a"]
    links = [(own, name) for own, name in links if _OUTSIDE.search(own.get(name))]
    related = root.iterfind(".//*[@TargetMode='External']")
    links += [(own, "Target") for own in related if not own.get("Type", "").endswith("/hyperlink")]
    for element, name in links:
        element.set(name, "")
    return etree.tostring(root, xml_declaration=True, encoding="utf-8") if links else None
