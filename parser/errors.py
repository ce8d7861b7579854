"""What the parser raises."""


class ParseError(Exception):
    """An input cannot be read. The message names the file and the cause."""
