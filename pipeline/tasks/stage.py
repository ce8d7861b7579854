"""The stages behind `ask` and `predict`, and behind the service."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from ..batch import Parsed, Stage, Summary
from ..batch.store import open_store
from ..identity import model_identity
from . import prediction, sheets
from .asking.fields import BUILT_IN, are_built_in
from .einvoice import EInvoice, attached_invoice
from .models import ASKING_MODEL, is_default, resolve
from .spec import Field, Spec
from .text import Text


@dataclass
class PredictStage(Stage):
    model: Path | str
    spec: Spec
    questions: tuple[str, ...] = ()
    device: str | None = None
    locale: str | None = None
    suffixes = (prediction.SUFFIX,)

    def fingerprint(self) -> str:
        asked = {name: own for name, own in self.spec.fields.items() if own.question}
        reading = self.spec.order, self.spec.max_windows, self.locale
        return repr(("predict", model_identity(self.model), self.questions, asked, reading))

    def prepare(self, parsed: Parsed) -> EInvoice | None:
        """Here, since the parsing processes have a deadline and a memory limit."""
        return attached_invoice(parsed.source, parsed.settings.password) if is_default(self.model) else None

    def load(self) -> None:
        from .evaluation import open_checkpoint

        built_in_only = are_built_in(self.spec.fields) and not self.questions
        self._task, self._predictor = open_checkpoint(self.model, self.spec, self.device, built_in_only=built_in_only)

    def run(self, parsed: Parsed, prepared: EInvoice | None) -> Mapping[str, bytes]:
        pictures = None
        if self._predictor.sees_images:
            pictures = lru_cache(maxsize=4)(lambda number: next(parsed.page_images([number])))
        text = Text.of_document(parsed.document, self.spec.order, self.locale)._replace(einvoice=prepared)
        return {prediction.SUFFIX: prediction.dump(self._task.predict(self._predictor, text, pictures, self.questions))}

    def summarise(self, summary: Summary, output: str, xlsx: bool = False) -> int:
        """Writes the sheets, which also cover the files that an earlier run finished. Returns how many need review."""
        store, fields = open_store(output), self.spec.fields
        lists = {name: own.columns for name, own in fields.items() if own.columns}
        labels = ("label",) if self.spec.task == "classify" else (*self.spec.labels, *self.questions)
        results = [
            (r.file, None if r.status == "failed" else prediction.load(store.read(r.file + prediction.SUFFIX)), r.error)
            for r in summary.records
        ]
        tables = {"predictions": sheets.summary([label for label in labels if label not in lists], fields, results)}
        tables |= {name: sheets.listing(name, columns, results) for name, columns in lists.items()}
        for name, table in tables.items():
            store.write(f"{name}.csv", sheets.as_csv(table))
        if xlsx:
            store.write(sheets.WORKBOOK, sheets.as_workbook(tables))
        return sum(not found or bool(found.review) for _, found, _ in results)


@dataclass
class AskStage(Stage):
    """For a model process that outlives its callers: what is asked travels with each file."""

    fields: dict[str, Field] = field(default_factory=dict)
    locale: str | None = None
    device: str | None = None
    suffixes = (prediction.SUFFIX,)

    def fingerprint(self) -> str:
        return ""

    def prepare(self, parsed: Parsed) -> tuple["AskStage", EInvoice | None]:
        return self, attached_invoice(parsed.source, parsed.settings.password)

    def load(self) -> None:
        from .asking import api

        api.loaded(resolve(ASKING_MODEL), BUILT_IN["invoice"], self.device)

    def run(self, parsed: Parsed, prepared: tuple["AskStage", EInvoice | None]) -> Mapping[str, bytes]:
        from .asking import api

        asked, einvoice = prepared
        spec, predictor = api.loaded(resolve(ASKING_MODEL), asked.fields, self.device)
        text = Text.of_document(parsed.document, spec.order, asked.locale)._replace(einvoice=einvoice)
        return {prediction.SUFFIX: prediction.dump(api.predict(predictor, spec, asked.fields, text, None))}
