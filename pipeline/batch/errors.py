"""What a batch raises. A fault in one file is never raised: it goes into the report."""


class InputError(ValueError):
    """The inputs or options are wrong, and nothing was started."""


class BatchError(Exception):
    """The run cannot go on: the disk is full, another run holds the folder, the model does not load."""


class FileError(Exception):
    """One file failed, for the reason in the message. `lost_page` is the page that cost a worker its life."""

    def __init__(self, cause: str, lost_page: int = 0) -> None:
        super().__init__(cause)
        self.lost_page = lost_page
        self.seconds = 0.0
