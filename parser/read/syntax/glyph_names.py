"""Gives characters to the glyphs that a font's Unicode map leaves out, from the names that the font has for them."""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import pikepdf
from fontTools import agl
from fontTools.cffLib import CFFFontSet
from fontTools.ttLib import TTFont
from pikepdf import Array, Dictionary, Name, NamePath, Stream, String

from ...text.scripts import MEANINGLESS, PRINTED_REPLACEMENT
from ...text.symbol_fonts import symbol_font
from .objects import UNFIT, open_pdf, written
from .streams import as_list

#: TeX has a glyph for each size of a bracket or an operator.
_SIZE = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?)$")
#: Its names that Adobe's list lacks.
_TEX = {
    "prime": "′", "vextendsingle": "|", "vextenddouble": "‖", "bardbl": "‖", "contintegral": "∮", "coproduct": "∐",
    "angbracketleft": "⟨", "angbracketright": "⟩", "floorleft": "⌊", "floorright": "⌋", "ceilingleft": "⌈",
    "ceilingright": "⌉", "hat": "ˆ", "epsilon1": "ϵ", "lscript": "ℓ", "minusplus": "∓", "lessmuch": "≪",
    "greatermuch": "≫", "similarequal": "≃", "negationslash": "\u0338", "circledot": "⊙", "square": "□",
    "radicalbt": "⎷", "radicalvertex": "⏐", "radicaltp": "⏐", "vector": "\u20d7", "mapsto": "↦", "rho1": "ϱ",
    "lessorsimilar": "≲", "greaterorsimilar": "≳", "planckover2pi1": "ℏ", "latticetop": "⊤", "precedesequal": "⪯",
    "followsequal": "⪰", "follows": "≻", "lessorequalslant": "⩽", "greaterorequalslant": "⩾", "turnstileleft": "⊢",
}  # fmt: skip
_TYPE1_ENTRY = re.compile(rb"dup\s+(\d+)\s*/(\S+)\s+put")
_ENTRIES_IN_BLOCK = 100  # the most that a CMap allows

logging.getLogger("fontTools").addHandler(logging.NullHandler())  # it remarks on most subsets of fonts


def with_named_glyphs(source: Path | bytes, password: str | None) -> bytes | None:
    """A copy of the file whose fonts have fuller maps, if any font's names tell more than its map."""
    with suppress(*UNFIT), warnings.catch_warnings(action="ignore"), open_pdf(source, password) as pdf:
        fonts = [font for own in pdf.objects if isinstance(own, Dictionary | Stream) for font in _fonts_in(own)]
        if sum(_complete_map(font, pdf) for font in fonts):
            return written(pdf)
    return None


@lru_cache(maxsize=1 << 16)
def text_of(name: str) -> str:
    """As `f_i` is "fi" and `eight.lf` is "8". Nothing for a name like `g17`."""
    plain = _SIZE.sub("", name)
    return (agl.toUnicode(name) or _TEX.get(plain) or agl.toUnicode(plain)).replace("\ufffd", PRINTED_REPLACEMENT)


def _fonts_in(holder: Any) -> Iterator[Dictionary]:
    """Itself, and the fonts that are no objects of their own."""
    if holder.get("/Type") == "/Font":
        yield holder
    for names in holder.get("/Font"), holder.get(NamePath.Resources.Font):
        if isinstance(names, Dictionary):
            yield from (font for font in names.values() if isinstance(font, Dictionary) and not font.is_indirect)


def _complete_map(font: Dictionary, pdf: pikepdf.Pdf) -> bool:
    try:
        if symbol_font(font.get("/BaseFont", Name.Unnamed).unparse().decode().rpartition("+")[2]):
            return False  # its codes are known, whatever their names
        is_composite, known = font.get("/Subtype") == "/Type0", _read_map(font.get("/ToUnicode"))
        names = _composite_names(font) if is_composite else _simple_names(font)
    except Exception:  # fontTools raises many kinds on a font that it cannot read
        return False
    more = {}
    for code, name in names.items():
        old, new = known.get(code), text_of(name)
        if old is None:  # pdfium itself knows a plain name in a simple font's dictionary
            is_wanted = is_composite or code < 0x20 or name not in agl.LEGACY_AGL2UV
        else:
            is_wanted = (not old.isprintable() and not old.isspace()) or bool(MEANINGLESS.search(old))
            is_wanted |= "." in name and new.isdigit() and not old.isnumeric()
        if new and is_wanted and new != old:
            more[code] = new
    if more:
        font.ToUnicode = pdf.make_stream(_written_map(known | more, 4 if is_composite else 2))
    return bool(more)


def _simple_names(font: Dictionary) -> dict[int, str]:
    encoding = font.get("/Encoding")
    base = encoding.get("/BaseEncoding") if isinstance(encoding, Dictionary) else encoding
    names = {code: name for code, name in _built_in_names(font).items() if base is None or code < 0x20}
    code = 0
    for entry in as_list(encoding.get("/Differences")) if isinstance(encoding, Dictionary) else ():
        if isinstance(entry, Name):
            names[code] = entry.unparse().decode()[1:]
        code = code + 1 if isinstance(entry, Name) else int(entry)
    return names


def _built_in_names(font: Dictionary) -> dict[int, str]:
    if isinstance(program := font.get(NamePath.FontDescriptor.FontFile), Stream):
        entries = _TYPE1_ENTRY.findall(program.read_bytes().partition(b"eexec")[0])
        return {int(code): name.decode("latin-1") for code, name in entries}
    program = font.get(NamePath.FontDescriptor.FontFile3)
    if isinstance(program, Stream) and program.get("/Subtype") == "/Type1C":
        (fonts := CFFFontSet()).decompile(io.BytesIO(program.read_bytes()), None)
        return dict(enumerate(encoding)) if isinstance(encoding := fonts[0].Encoding, list) else {}
    return {}


def _composite_names(font: Dictionary) -> dict[int, str]:
    """A TrueType font has names, or a table of characters from which fontTools makes them."""
    inner = font.DescendantFonts[0]
    program = inner.get(NamePath.FontDescriptor.FontFile2)
    if font.get("/Encoding") not in ("/Identity-H", "/Identity-V") or not isinstance(program, Stream):
        return {}
    # It marks a second glyph of one name with "#1", and one that is made up is no name.
    names = [name.partition("#")[0] for name in TTFont(io.BytesIO(program.read_bytes()), lazy=True).getGlyphOrder()]
    glyphs: Any = range(len(names))
    if isinstance(table := inner.get("/CIDToGIDMap"), Stream):
        pairs = table.read_bytes()
        glyphs = [int.from_bytes(pairs[n : n + 2]) for n in range(0, len(pairs), 2)]
    named = {code: names[glyph] for code, glyph in enumerate(glyphs) if 0 < glyph < len(names)}
    return {code: name for code, name in named.items() if not MEANINGLESS.search(text_of(name))}


def _read_map(cmap: Any) -> dict[int, str]:
    known: dict[int, str] = {}
    for instruction in pikepdf.parse_content_stream(cmap, "endbfchar endbfrange") if isinstance(cmap, Stream) else ():
        values: Any = list(instruction.operands)
        if str(instruction.operator) == "endbfchar":
            known |= {_number(code): _text(bytes(text)) for code, text in zip(values[::2], values[1::2], strict=True)}
            continue
        for first, last, texts in zip(values[::3], values[1::3], values[2::3], strict=True):
            for step, code in enumerate(range(_number(first), min(_number(last), 0xFFFF) + 1)):
                is_listed = isinstance(texts, Array)
                known[code] = _text(
                    bytes(texts[step]) if is_listed else (_number(texts) + step).to_bytes(len(bytes(texts)))
                )
    return known


def _number(code: String) -> int:
    return int.from_bytes(bytes(code))


def _text(units: bytes) -> str:
    return units.decode("utf-16-be", "replace")


def _written_map(known: dict[int, str], digits: int) -> bytes:
    entries = [f"<{code:0{digits}x}> <{text.encode('utf-16-be').hex()}>" for code, text in known.items()]
    blocks = [entries[n : n + _ENTRIES_IN_BLOCK] for n in range(0, len(entries), _ENTRIES_IN_BLOCK)]
    lines = [line for block in blocks for line in (f"{len(block)} beginbfchar", *block, "endbfchar")]
    codes = f"1 begincodespacerange <{'0' * digits}> <{'f' * digits}> endcodespacerange"
    return "\n".join(["begincmap", codes, *lines, "endcmap"]).encode()
