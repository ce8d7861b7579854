"""ERNIE-Layout as a transformers model. Importing this package registers it with the Auto classes."""

try:
    import torch  # noqa: F401
    import transformers
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"{error}. The model needs the `model` extra: pip install 'ernie-layout[model]'", name=error.name
    ) from error

from .configuration import ErnieLayoutConfig
from .heads import (
    ErnieLayoutForQuestionAnswering,
    ErnieLayoutForSequenceClassification,
    ErnieLayoutForTokenClassification,
)
from .modeling import ErnieLayoutModel
from .pretraining.modeling import ErnieLayoutForPreTraining
from .processing import ErnieLayoutProcessor

__all__ = [
    "ErnieLayoutConfig",
    "ErnieLayoutForPreTraining",
    "ErnieLayoutForQuestionAnswering",
    "ErnieLayoutForSequenceClassification",
    "ErnieLayoutForTokenClassification",
    "ErnieLayoutModel",
    "ErnieLayoutProcessor",
]

transformers.AutoConfig.register(ErnieLayoutConfig.model_type, ErnieLayoutConfig)
transformers.AutoProcessor.register(ErnieLayoutConfig, ErnieLayoutProcessor)
transformers.AutoModel.register(ErnieLayoutConfig, ErnieLayoutModel)
transformers.AutoModelForTokenClassification.register(ErnieLayoutConfig, ErnieLayoutForTokenClassification)
transformers.AutoModelForQuestionAnswering.register(ErnieLayoutConfig, ErnieLayoutForQuestionAnswering)
transformers.AutoModelForSequenceClassification.register(ErnieLayoutConfig, ErnieLayoutForSequenceClassification)
transformers.AutoModelForPreTraining.register(ErnieLayoutConfig, ErnieLayoutForPreTraining)
