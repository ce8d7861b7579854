"""Other tools' output for the same files, as Markdown or plain text."""

from pathlib import Path, PurePosixPath

#: Only the markup that has letters of its own. A list's numbers stay, as they are words of the page.
MARKUP = ("backticks", "entity", "escape", "fence", "html_inline", "image", "link")


class TextError(Exception):
    """A tool's text for a file is missing, or cannot be read."""


def read_text(folder: Path, name: str) -> str:
    """The text for the input `name`, such as "sub/a.pdf", without addresses and tags."""
    stems = dict.fromkeys([name, str(PurePosixPath(name).with_suffix(""))])
    names = [stem + suffix for stem in stems for suffix in (".md", ".txt")]
    path = next((folder / own for own in names if (folder / own).exists()), None)
    if not path:
        raise TextError(f"{folder} has none of {', '.join(names)}")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise TextError(f"{path} is not UTF-8") from error
    except OSError as error:
        raise TextError(f"cannot read {path}: {error.strerror}") from error
    return _without_markup(text) if path.suffix == ".md" else text


def _without_markup(markdown: str) -> str:
    from markdown_it import MarkdownIt  # here, as `--help` runs without the extra

    blocks = MarkdownIt("zero", {"html": True}).enable(MARKUP).parse(markdown)
    tokens = (token for block in blocks for token in block.children or [block])
    return "".join(token.content if token.type in ("text", "code_inline", "fence") else " " for token in tokens)
