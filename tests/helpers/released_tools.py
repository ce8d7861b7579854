"""What a user of release 0.1 could write from its manual. It is a module of its own so that workers can import it."""

from ernie_layout.parser import Box
from ernie_layout.parser.content import Region
from ernie_layout.parser.ocr.protocol import OcrWord
from ernie_layout.pipeline.batch import Stage


class MyEngine:
    name = "my-engine"

    def read(self, image):
        assert image.mode == "L"
        return [[OcrWord("Hello", (100, 100, 220, 140), 0.99), OcrWord("world", (235, 100, 360, 140), 0.98)]]


class MyDetector:
    """Takes the whole page for one region."""

    def __init__(self, kind):
        self.kind, self.modes = kind, []

    def detect(self, image):
        self.modes.append(image.mode)
        return [Region(self.kind, Box(0, 0, image.width, image.height), 0.9)]


def bottom_up(words, boxes):
    return sorted(range(len(words)), key=lambda n: (-boxes[n][1], boxes[n][0]))


class Unprepared(Stage):
    """Has only what a stage must have."""

    suffixes = (".label",)

    def __init__(self, version="1"):
        self.version = version

    def fingerprint(self):
        return self.version

    def load(self):
        self.model = "{} {} {}".format

    def run(self, parsed, prepared):
        return {".label": self.model(parsed.name, len(parsed.document.pages), prepared).encode()}


class Classify(Unprepared):
    def prepare(self, parsed):
        return next(parsed.page_images(dpi=36)).size
