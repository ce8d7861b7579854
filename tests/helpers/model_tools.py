"""Small models and inputs for the model's tests."""

import string

import torch
import transformers
from transformers import BertTokenizer

from ernie_layout.model import ErnieLayoutConfig, ErnieLayoutModel

SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24, "vocab_size": 99}


def letter_tokenizer():
    """A token for each letter, so a word's length is its number of pieces."""
    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters), *"[].,?"]
    return BertTokenizer(vocab={token: number for number, token in enumerate(tokens)})


def small_config(**settings):
    defaults = {"image_feature_pool_shape": [7, 7, 8], "max_rel_pos": 4, "max_rel_2d_pos": 200}
    return ErnieLayoutConfig(**SIZES | defaults | settings)


def shaken(model):
    """The model with noise on every weight, so that terms that start at zero count."""
    with torch.no_grad():
        for weight in model.parameters():
            weight.add_(0.1 * torch.randn_like(weight))
    return model.eval()


def small_model(cls=ErnieLayoutModel, **settings):
    torch.manual_seed(0)
    return shaken(cls(small_config(**settings)))


def random_inputs(length=12, image=True):
    """Two rows, the second with padding."""
    random = torch.Generator().manual_seed(1)
    corners = torch.randint(900, (2, length, 2), generator=random)
    inputs = {
        "input_ids": torch.randint(5, 80, (2, length), generator=random),
        "bbox": torch.cat([corners, corners + torch.randint(100, (2, length, 2), generator=random)], dim=-1),
        "attention_mask": (torch.arange(length) < torch.tensor([[length], [length - 4]])).long(),
    }
    return inputs | ({"pixel_values": 255 * torch.rand(2, 3, 56, 56, generator=random)} if image else {})


def answerer_class(family):
    return getattr(transformers, f"AutoModelFor{'Document' * (family == 'layoutlm')}QuestionAnswering")


def saved_answerer(family, folder):
    """A random question-answering model of another library's, with its tokenizer."""
    torch.manual_seed(0)
    tokenizer = letter_tokenizer()
    if family == "xlm-roberta":
        pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *string.ascii_lowercase, *string.digits, "<mask>"]
        tokenizer = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    tokenizer.save_pretrained(folder)
    config = transformers.AutoConfig.for_model(family, **SIZES, type_vocab_size=1 if "roberta" in family else 2)
    shaken(answerer_class(family).from_config(config)).save_pretrained(folder)
    return folder
