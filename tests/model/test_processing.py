import itertools

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from model_tools import letter_tokenizer, small_model
from PIL import Image

from ernie_layout.model import ErnieLayoutProcessor
from ernie_layout.model.inference import PageEncoder, batches_by_length
from ernie_layout.model.windows import spans

TOKENIZER = letter_tokenizer()
BOX = (1, 2, 3, 4)


@pytest.mark.slow
@given(st.integers(0, 300), st.integers(1, 40), st.data())
def test_windows_overlap_and_own_each_token_once_where_it_is_most_central(count, size, data):
    overlap = data.draw(st.integers(0, size // 2))
    windows = spans(count, size, overlap)
    assert [token for _, owned in windows for token in owned] == list(range(count))
    assert all(len(span) <= size for span, _ in windows)
    assert all(a.stop - b.start >= overlap for (a, _), (b, _) in itertools.pairwise(windows))

    def margin(token, span):
        return min(token - span.start, span.stop - 1 - token)

    for span, owned in windows:
        assert all(margin(token, span) == max(margin(token, other) for other, _ in windows) >= 0 for token in owned)


@given(st.lists(st.text("ab \u200b中", max_size=15), max_size=20), st.sampled_from([None, "ab?"]))
def test_every_word_comes_back_from_its_own_tokens(words, question):
    boxes = [(number, 0, number, 0) for number in range(len(words))]
    inputs = ErnieLayoutProcessor(TOKENIZER, max_length=12)(words, boxes, question=question)
    assert inputs["input_ids"].shape[1] <= 12
    for pool in "mean", "first":
        assert inputs.to_words(inputs["bbox"], pool)[:, 0].tolist() == list(range(len(words)))


@pytest.mark.filterwarnings("ignore:Boxes must be")
@given(st.tuples(*[st.floats(-2000, 2000)] * 4))
def test_any_box_becomes_one_that_the_model_takes(box):
    x0, y0, x1, y1 = ErnieLayoutProcessor(TOKENIZER)(["a"], [box])["bbox"][0, 1].tolist()
    assert 0 <= x0 <= x1 <= 1000 and 0 <= y0 <= y1 <= 1000


def test_the_layout_of_a_window():
    inputs = ErnieLayoutProcessor(TOKENIZER)(["ab", "c"], [BOX, (5, 6, 7, 8)], question="d", word_labels=[4, 5])
    assert TOKENIZER.convert_ids_to_tokens(inputs["input_ids"][0]) == ["[CLS]", "a", "##b", "c", "[SEP]", "d", "[SEP]"]
    assert inputs["bbox"][0, :, 0].tolist() == [0, 1, 1, 5, 0, 0, 0]
    assert inputs["token_type_ids"].tolist() == [[0, 0, 0, 0, 0, 1, 1]]
    assert inputs["labels"].tolist() == [[-100, 4, -100, 5, -100, -100, -100]]


def test_special_tokens_on_the_page_are_text():
    assert TOKENIZER.sep_token_id not in ErnieLayoutProcessor(TOKENIZER).pieces(["[SEP]"])[0]


@pytest.mark.slow
@pytest.mark.network
def test_roberta_sees_words_as_in_running_text():
    processor = ErnieLayoutProcessor.from_pretrained("FacebookAI/roberta-base")
    ids = processor(["Total", "amount"], [BOX] * 2)["input_ids"]
    assert ids.tolist() == [processor.tokenizer.encode(" Total amount")]
    assert processor.max_length == 512


@pytest.mark.parametrize(("mode", "white"), [("RGB", "white"), ("1", 1), ("CMYK", 0), ("RGBA", 0), ("LA", 0)])
def test_images_become_rgb_on_white(mode, white):
    pixels = ErnieLayoutProcessor(TOKENIZER)(["a"], [BOX], Image.new(mode, (30, 50), white))["pixel_values"]
    assert torch.equal(pixels, torch.full((1, 3, 224, 224), 255.0))


@pytest.mark.parametrize(
    ("boxes", "options", "message"),
    [
        ([], {}, "1 words but 0 boxes"),
        ([BOX], {"word_labels": [1, 2]}, "2 labels"),
        ([(1, 2, 3)], {}, "four finite numbers"),
        ([(1, 2, 3, float("nan"))], {}, "four finite numbers"),
        ([BOX], {"question": "a" * 20}, "leaves no room"),
    ],
)
def test_bad_input(boxes, options, message):
    with pytest.raises(ValueError, match=message):
        ErnieLayoutProcessor(TOKENIZER, max_length=12)(["a"], boxes, **options)


def test_batches_hold_windows_of_like_length():
    assert list(batches_by_length([3, 10, 4, 9, 3, 30], tokens=20)) == [[5], [1, 3], [2, 0, 4]]


def test_batching_pages_together_changes_no_vector():
    processor, model = ErnieLayoutProcessor(TOKENIZER, max_length=12), small_model()
    pages = [processor(words, [BOX] * len(words)) for words in (["ab"], [], ["abc", "de"] * 6)]
    alone = [page.to_words(model(**page).last_hidden_state) for page in pages]
    torch.testing.assert_close(PageEncoder(model, processor)([page.windows for page in pages]), alone)


def test_boxes_in_pixels_are_not_clipped_in_silence():
    with pytest.warns(UserWarning, match="0..1000, and these run from 120 to 2339"):
        ErnieLayoutProcessor(letter_tokenizer())(["total"], [(120, 2300, 310, 2339)])
