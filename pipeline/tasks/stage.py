"""The stage behind `predict`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..batch import Parsed, Stage, Summary
from ..batch.store import open_store
from ..identity import model_identity
from . import prediction
from .spec import Spec
from .text import Text


@dataclass
class PredictStage(Stage):
    model: Path | str
    spec: Spec
    questions: tuple[str, ...] = ()
    device: str | None = None
    suffixes = (prediction.SUFFIX,)

    def fingerprint(self) -> str:
        asked = {name: field for name, field in self.spec.fields.items() if field.question}
        reading = (asked, self.spec.max_windows) if asked or self.spec.max_windows else ()
        return repr(("predict", model_identity(self.model), self.spec.order, self.questions, *reading))

    def load(self) -> None:
        from .evaluation import open_checkpoint

        self._task, self._predictor = open_checkpoint(self.model, self.spec, self.device)

    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        pictures = None
        if self._predictor.model.config.trained_with_images:
            pictures = lru_cache(maxsize=4)(lambda number: next(parsed.page_images([number])))
        text = Text.of_document(parsed.document, self.spec.order)
        return {prediction.SUFFIX: prediction.dump(self._task.predict(self._predictor, text, pictures, self.questions))}

    def summarise(self, summary: Summary, output: str) -> None:
        """Writes the CSV, which also covers the files that an earlier run finished."""
        store = open_store(output)
        labels = ("label",) if self.spec.task == "classify" else (*self.spec.labels, *self.questions)
        results = (
            (r.file, None if r.status == "failed" else prediction.load(store.read(r.file + prediction.SUFFIX)), r.error)
            for r in summary.records
        )
        store.write(prediction.SUMMARY, prediction.summary_csv(labels, results))
