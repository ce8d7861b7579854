"""What the parser raises."""


class ParseError(Exception):
    """An input cannot be read. The message names the file and the cause."""


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return str(error) if isinstance(error, ParseError) else f"{type(error).__name__}: {error}"
