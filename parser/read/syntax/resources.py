"""Follows a page's content to all that it paints with, and notes what is damaged and what pdfium will not mention."""

import re
from collections.abc import Callable, Iterable
from enum import Flag, auto
from typing import Any

from pikepdf import Dictionary, NamePath, Object, Stream

from .objects import Objects
from .operators import Use, checked_uses, likely_uses
from .raw_file import has_zeroed_part
from .streams import ZEROS, DamagedStream, as_list, decode, verify

DEEPEST = 64  # forms within each other; pdfium stops sooner


class Finding(Flag):
    NOTHING = 0
    DAMAGED_CONTENT = auto()
    DAMAGED_FONT = auto()
    DAMAGED_PICTURE = auto()
    DAMAGED_ANNOTATION = auto()
    #: A form that is in an optional layer.
    OPTIONAL_FORM = auto()
    #: A soft mask or a blend mode, either of which can make text vanish.
    MASK = auto()
    #: A font with digits in a special style, which producers often map to other characters.
    STYLED_DIGITS = auto()


_FONT_PROGRAMS = ("/FontFile", "/FontFile2", "/FontFile3")
_FONT_PARTS = ("/ToUnicode", "/Encoding", "/CIDToGIDMap", "/DescendantFonts", "/FontDescriptor", "/Widths", "/W")
_STYLED_DIGIT = re.compile(rb"/(?:zero|one|two|three|four|five|six|seven|eight|nine)\.")


class Resources:
    """Each object is looked at once for the whole file."""

    def __init__(self, objects: Objects, with_jpegs: bool = False) -> None:
        self._objects, self._with_jpegs = objects, with_jpegs
        self._known: dict[tuple[int, int], Finding] = {}

    def of_page(self, page: Dictionary) -> Finding:
        return self._checked(page, Finding.DAMAGED_CONTENT, self._page)

    def of_annotation(self, annotation: Any) -> Finding:
        return self._checked(annotation, Finding.DAMAGED_ANNOTATION, self._annotation)

    def _checked(self, value: Any, damage: Finding, look: Callable[..., Finding], *more: Any) -> Finding:
        """What `look` finds, with `damage` if the object is not whole."""
        if not isinstance(value, Dictionary | Stream):
            return damage
        if (key := value.objgen) in self._known:
            return self._known[key]
        if value.is_indirect:
            self._known[key] = Finding.NOTHING  # a form may paint itself
        try:
            found = look(value, *more)
        except DamagedStream:
            found = damage
        if self._objects.has_new_faults() or self._objects.is_broken(value):
            found |= damage
        if value.is_indirect:
            self._known[key] = found
        return found

    def _page(self, page: Dictionary) -> Finding:
        resources = [_inherited(page, "/Resources")]
        entries = dict(page.items())
        if entries.get("/Contents") is None:
            was_meant = "/Contents" in entries and (self._objects.is_rebuilt or _lookup(resources, "/Font") is not None)
            if was_meant or self._objects.bytes_lost(page) or _has_stray_stream(entries, ("/Thumb", "/Metadata")):
                raise DamagedStream
        parts = [entries.get("/Contents"), entries.get("/Annots"), *resources]
        if any(map(self._objects.is_broken, parts)):
            raise DamagedStream
        return self._content(as_list(entries.get("/Contents")), resources, 0)

    def _annotation(self, annotation: Dictionary) -> Finding:
        look = annotation.get(NamePath.AP.N)
        if self._objects.is_broken(annotation.get("/Parent")) or self._objects.is_broken(annotation.get("/V")):
            raise DamagedStream
        if not isinstance(look, Stream):
            return Finding.NOTHING
        # An appearance often names fonts that only the form's own dictionary has.
        return self._checked(look, Finding.DAMAGED_ANNOTATION, self._form, [], 0, True)

    def _content(self, streams: list[Any], resources: list[Any], depth: int, lenient: bool = False) -> Finding:
        if not all(isinstance(stream, Stream) for stream in streams):
            raise DamagedStream
        parts = list(map(decode, streams))
        if self._objects.has_new_faults() or any(map(self._objects.is_broken, streams)):
            raise DamagedStream
        content = b"\n".join(part.content for part in parts)
        used = _resolved(likely_uses(content), resources)
        # Brackets and `q` are often in small streams of their own, which are not worth compressing.
        is_vouched_for = all(part.is_verified or not part.content.strip(b"qQ \r\n") for part in parts)
        if has_zeroed_part(content) or (not is_vouched_for and any(map(self._is_short, streams))):
            raise DamagedStream
        if not is_vouched_for or ZEROS in content or any(value is None for _, value in used):
            used = _resolved(checked_uses(content), resources)
        found = Finding.NOTHING
        for kind, value in used:
            if value is not None or not lenient:
                found |= self._resource(kind, value, resources, depth)
        return found

    def _is_short(self, stream: Stream) -> bool:
        """Whether both its length and the file's table say that bytes have gone."""
        lost, length = self._objects.bytes_lost(stream), stream.get("/Length")
        return lost > 2 and isinstance(length, int) and length - len(stream.read_raw_bytes()) >= lost - 2

    def _resource(self, kind: str, value: Any, resources: list[Any], depth: int) -> Finding:
        if kind == "/Font":
            return self._checked(value, Finding.DAMAGED_FONT, self._font)
        if kind == "/ExtGState":
            is_masked = isinstance(value, Dictionary) and (
                isinstance(value.get("/SMask"), Dictionary) or value.get("/BM") not in (None, "/Normal", "/Compatible")
            )
            return Finding.MASK if is_masked else Finding.NOTHING
        if kind == "/ColorSpace":  # a wrong colour can hide text
            profiles = [own for own in as_list(value) if isinstance(own, Stream)]
            return self._checked(profiles[0], Finding.DAMAGED_CONTENT, self._profile) if profiles else Finding.NOTHING
        if isinstance(value, Stream) and value.get("/Subtype") == "/Image":
            return self._checked(value, Finding.DAMAGED_PICTURE, self._picture)
        if depth > DEEPEST:
            return Finding.NOTHING
        return self._checked(value, Finding.DAMAGED_CONTENT, self._form, resources, depth + 1)

    def _form(self, form: Stream, outer: list[Any], depth: int, lenient: bool = False) -> Finding:
        if not lenient and form.get("/Subtype") not in ("/Form", "/PS"):
            raise DamagedStream
        found = self._content([form], [form.get("/Resources"), *outer], depth, lenient)
        return found | Finding.OPTIONAL_FORM if "/OC" in form else found

    def _profile(self, profile: Stream) -> Finding:
        verify(profile)
        if self._is_short(profile):
            raise DamagedStream
        return Finding.NOTHING

    def _picture(self, picture: Stream) -> Finding:
        if "/Width" not in picture or "/Height" not in picture:
            raise DamagedStream
        for stream in (picture, picture.get("/SMask"), picture.get("/Mask")):
            if isinstance(stream, Stream):
                verify(stream, self._with_jpegs or self._objects.is_rebuilt)
        return Finding.NOTHING

    def _font(self, font: Dictionary) -> Finding:
        """Also for the dictionaries within a font."""
        entries, found = dict(font.items()), Finding.NOTHING
        if _has_stray_stream(
            entries, (*_FONT_PARTS, *_FONT_PROGRAMS, "/CIDSet", "/Metadata")
        ) or self._objects.bytes_lost(font):
            raise DamagedStream
        for key in entries.keys() & {*_FONT_PARTS, *_FONT_PROGRAMS}:
            value = entries[key]
            if self._objects.is_broken(value) or (value is None and (self._objects.is_rebuilt or key == "/ToUnicode")):
                raise DamagedStream
            if key in ("/DescendantFonts", "/FontDescriptor"):
                for part in as_list(value):
                    found |= self._checked(part, Finding.DAMAGED_FONT, self._font)
            elif isinstance(value, Stream):
                verify(value)
                if self._is_short(value) or (key == "/ToUnicode" and ZEROS in decode(value).content.rstrip(b"\0")):
                    raise DamagedStream
            elif self._objects.bytes_lost(value):
                raise DamagedStream
            elif isinstance(value, Dictionary) and _STYLED_DIGIT.search(value.unparse(resolved=True)):
                found |= Finding.STYLED_DIGITS
        return found


def _inherited(page: Dictionary, key: str) -> Any:
    node: Any = page
    for _ in range(DEEPEST):
        if not isinstance(node, Dictionary) or key in node:
            break
        node = node.get("/Parent")
    return node.get(key) if isinstance(node, Dictionary) else None


def _resolved(uses: Iterable[Use], resources: list[Any]) -> list[tuple[str, Any]]:
    return [(kind, _lookup(resources, kind, name)) for kind, name in sorted(uses)]


def _lookup(resources: list[Any], kind: str, name: str | None = None) -> Any:
    """From the innermost resources that have it."""
    for own in resources:
        if isinstance(own, Dictionary) and isinstance(names := own.get(kind), Dictionary):
            if name is None:
                return names
            key: Any = name if name.isascii() and "#" not in name else _parsed(name)
            if key is not None and len(name) > 1 and (value := names.get(key)) is not None:
                return value
    return None


def _parsed(name: str) -> Object | None:
    try:
        return Object.parse(name.encode("latin-1"))
    except Exception:  # it was no name, but part of a string
        return None


def _has_stray_stream(entries: dict[str, Any], known: tuple[str, ...]) -> bool:
    """A stream under a key that means nothing is one whose key is damaged."""
    others = [value for key, value in entries.items() if key not in known]
    return any(isinstance(own, Stream) for value in others for own in as_list(value)[:1])
