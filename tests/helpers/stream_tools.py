"""PDFs written operator by operator, for what a drawing library has no call for. The origin is at the bottom left."""

import io

import pikepdf
from pikepdf import Dictionary, Name

from ernie_layout.parser import parse

SIZE = (400, 300)
FONTS = {"H": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman", "S": "Symbol", "Z": "ZapfDingbats"}
#: A line that is plainly there, so that no page is blank.
OPENING = "Terms of the lease"


def show(text, x=40, y=200, font="H", size=12, before=""):
    codes = text if isinstance(text, bytes) else text.encode("cp1252")
    return f" q BT /{font} {size} Tf {before} {x} {y} Td <{codes.hex()}> Tj ET Q "


def fill(x, y, width, height, colour="1 g"):
    return f" q {colour} {x} {y} {width} {height} re f Q "


class Streams:
    def __init__(self):
        self.pdf = pikepdf.new()
        self.resources = self.pdf.make_indirect(Dictionary(Font={}, XObject={}, ExtGState={}, Properties={}))
        for key, name in FONTS.items():
            self.font(key, name, **({} if key in "SZ" else {"Encoding": Name.WinAnsiEncoding}))
        for percent in (0, 30, 100):
            self.resources.ExtGState[f"/A{percent}"] = Dictionary(ca=percent / 100, CA=percent / 100)
        self.resources.ExtGState["/Multiply"] = Dictionary(BM=Name.Multiply)

    def font(self, key, name, subtype="Type1", **entries):
        font = Dictionary(Type=Name.Font, Subtype=Name(f"/{subtype}"), BaseFont=Name(f"/{name}"), **entries)
        self.resources.Font[f"/{key}"] = self.pdf.make_indirect(font)

    def mapped_font(self, key, meanings):
        """Helvetica's glyphs, which stand for other characters."""
        pairs = "".join(f"<{ord(a):02x}> <{b.encode('utf-16-be').hex()}>\n" for a, b in meanings.items())
        cmap = f"1 begincodespacerange <00> <ff> endcodespacerange {len(meanings)} beginbfchar\n{pairs}endbfchar"
        self.font(key, "Helvetica", ToUnicode=self.pdf.make_stream(cmap.encode()))

    def appearance(self, content, box=(0, 0, *SIZE), **entries):
        return self.pdf.make_stream(content.encode(), Subtype=Name.Form, BBox=box, Resources=self.resources, **entries)

    def form(self, content, box=(0, 0, *SIZE), **entries):
        return self._painted(self.appearance(content, box, **entries))

    def picture(self, image, x, y, width, height):
        entries = {"Width": image.width, "Height": image.height, "ColorSpace": Name.DeviceGray, "BitsPerComponent": 8}
        picture = self.pdf.make_stream(image.convert("L").tobytes(), Subtype=Name.Image, **entries)
        return f" q {width} 0 0 {height} {x} {y} cm {self._painted(picture)} Q "

    def _painted(self, stream):
        self.resources.XObject[name := f"/X{len(self.resources.XObject)}"] = stream
        return f" {name} Do "

    def layers(self):
        """/On and /Off."""
        on, off = (self.pdf.make_indirect(Dictionary(Type=Name.OCG, Name=name)) for name in ("On", "Off"))
        self.pdf.Root.OCProperties = Dictionary(OCGs=[on, off], D=Dictionary(OFF=[off]))
        self.resources.Properties.On, self.resources.Properties.Off = on, off
        return on, off

    def page(self, content, annotations=(), opening=OPENING):
        page = self.pdf.add_blank_page(page_size=SIZE)
        page.Contents = self.pdf.make_stream(((show(opening, y=240) if opening else "") + content).encode())
        page.Resources = self.resources
        page.Annots = [self.pdf.make_indirect(Dictionary(**{"Type": Name.Annot, "F": 4} | own)) for own in annotations]
        return self

    def bytes(self):
        self.pdf.save(output := io.BytesIO(), deterministic_id=True)
        return output.getvalue()

    def parse(self, ocr="off", **options):
        return parse(self.bytes(), ocr=ocr, **options)


def drawn(content, annotations=(), **options):
    return Streams().page(content, annotations).parse(**options)


def prose(document):
    """Without the opening line, and with single spaces."""
    return " ".join(document.to_text().replace(OPENING, "", 1).split())


def markdown(document):
    return " ".join(document.to_markdown().replace(OPENING, "", 1).split())


def hidden(document):
    return " ".join(block.text for block in document.blocks if block.role == "hidden")
