"""The released checkpoint's tokenizer."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from .hub import find_file

VOCABULARY_FILE = "sentencepiece.bpe.model"


class ReleasedTokenizer:
    """SentencePiece with its ids moved up by one, behind the four special tokens. Despite "uncased", it keeps case."""

    cls_token_id, pad_token_id, sep_token_id, unk_token_id = range(4)

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_file=str(path))
        self.mask_token_id = self._model.get_piece_size() + 1
        self.all_special_ids = [*range(4), self.mask_token_id]

    def __len__(self) -> int:
        return self.mask_token_id + 1

    def __call__(self, texts: Sequence[str], **_: Any) -> dict[str, list[list[int]]]:
        """The pieces of each text, without special tokens."""
        encoded = self._model.encode([text.strip() for text in texts], num_threads=1)
        return {"input_ids": [[piece + 1 if piece else self.unk_token_id for piece in pieces] for pieces in encoded]}

    def save_pretrained(self, folder: str | os.PathLike[str]) -> None:
        Path(folder, VOCABULARY_FILE).write_bytes(self._model.serialized_model_proto())

    @classmethod
    def from_pretrained(cls, name: str | os.PathLike[str], **hub: Any) -> Self:
        path = find_file(name, VOCABULARY_FILE, **hub)
        if path is None:
            raise OSError(f"{name} has no tokenizer: {VOCABULARY_FILE} is missing")
        return cls(path)
