"""Which targets of links are kept."""

import re

#: Any other scheme may run a program or open a local file.
_SAFE = re.compile(r"(?i:https?://|mailto:)[^\s\x00-\x1f]")


def is_safe_target(target: str) -> bool:
    return target.isprintable() and _SAFE.match(target) is not None
