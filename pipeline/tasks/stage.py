"""The stage behind `predict`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..batch import Parsed, Stage, Summary
from ..batch.stage import model_fingerprint
from ..batch.store import open_store
from . import prediction
from .spec import Spec
from .text import Text


@dataclass
class PredictStage(Stage):
    model: Path
    spec: Spec
    questions: tuple[str, ...] = ()
    device: str | None = None
    suffixes = (prediction.SUFFIX,)

    def fingerprint(self) -> str:
        return repr(("predict", model_fingerprint(self.model), self.spec.order, self.questions))

    def load(self) -> None:
        from .evaluation import open_checkpoint

        self._task, self._network = open_checkpoint(self.model, self.spec, self.device)

    def run(self, parsed: Parsed, prepared: Any) -> Mapping[str, bytes]:
        pictures = None
        if self._network.model.config.trained_with_images:
            pictures = lru_cache(maxsize=4)(lambda number: next(parsed.page_images([number])))
        text = Text.of_document(parsed.document, self.spec.order)
        return {prediction.SUFFIX: prediction.dump(self._task.predict(self._network, text, pictures, self.questions))}

    def summarise(self, summary: Summary, output: str) -> None:
        """Writes the CSV, which also covers the files that an earlier run finished."""
        store = open_store(output)
        labels = {"qa": self.questions, "classify": ("label",)}.get(self.spec.task, self.spec.labels)
        results = (
            (r.file, None if r.status == "failed" else prediction.load(store.read(r.file + prediction.SUFFIX)), r.error)
            for r in summary.records
        )
        store.write(prediction.SUMMARY, prediction.summary_csv(labels, results))
