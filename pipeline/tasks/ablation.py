"""The paper's Table 6 as a list of commands, and the table that their scores make."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..training.private import PAGES, private_folder

PRETRAINING_TASKS = ("mvlm", "tia", "rrp", "rop")
PRETRAINING_EPOCHS = 5


class Row(NamedTuple):
    attention: str
    tasks: tuple[str, ...]
    published: Mapping[str, float]


ROWS = {
    1: Row("plain", PRETRAINING_TASKS[:1], {"funsd": 0.8712, "cord": 0.9513}),
    2: Row("plain", PRETRAINING_TASKS[:2], {"funsd": 0.8753, "cord": 0.9555}),
    3: Row("plain", PRETRAINING_TASKS[:3], {"funsd": 0.8848, "cord": 0.9565}),
    4: Row("plain", PRETRAINING_TASKS, {"funsd": 0.8978, "cord": 0.9603}),
    5: Row("bias", PRETRAINING_TASKS, {"funsd": 0.9128, "cord": 0.9658}),
    6: Row("disentangled", PRETRAINING_TASKS, {"funsd": 0.9241, "cord": 0.9673}),
}


class Grid(NamedTuple):
    inputs: Sequence[str]
    #: The folders of FUNSD and CORD, by name.
    data: Mapping[str, Path]
    output: Path
    rows: Sequence[int]
    #: Further arguments, by command.
    extra: Mapping[str, Sequence[str]]

    def commands(self) -> Iterator[list[str]]:
        """Arguments for `ernie-layout`. The trainings resume, so a grid that was stopped does too."""
        for number in self.rows:
            row, pretrained = ROWS[number], str(self.output / f"row-{number}" / "pretrained")
            yield [
                *("pretrain", *self.inputs, "-o", pretrained, "--cache", str(private_folder(self.output) / PAGES)),
                *("--epochs", str(PRETRAINING_EPOCHS), "--attention", row.attention),
                *(f"--no-{task}" for task in PRETRAINING_TASKS if task not in row.tasks),
                *self.extra["pretrain"],
            ]
            for name, folder in self.data.items():
                tuned, data = str(self.output / f"row-{number}" / name), ("--data", str(folder))
                start = "--task", "tag", "--preset", name, "--model", pretrained
                yield ["finetune", *start, *data, "-o", tuned, *self.extra["finetune"]]
                yield ["evaluate", "--model", tuned, *data, "-o", tuned, *self.extra["evaluate"]]

    def table(self) -> str:
        """Markdown, with the paper's F1 beside each of ours."""
        lines = [["#", "Attention", "Pre-training", *(f"{name} {of}" for name in self.data for of in ("F1", "paper"))]]
        lines.append(["---"] * len(lines[0]))
        for number in self.rows:
            row = ROWS[number]
            lines.append([str(number), row.attention, " + ".join(row.tasks).upper()])
            for name in self.data:
                scores = json.loads((self.output / f"row-{number}" / name / "scores.json").read_bytes())["scores"]
                lines[-1] += [f"{scores['f1']:.4f}", f"{row.published[name]:.4f}"]
        return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
