"""Whether an optional layer shows on screen. pdfium heeds that for a page's content, but not for annotations."""

from typing import Any

from pikepdf import Array, Dictionary, NamePath, Object

from .streams import as_list

DEEPEST = 32  # of a visibility expression, which may refer to itself


class Layers:
    def __init__(self, catalog: Object) -> None:
        default = catalog.get(NamePath.OCProperties.D)
        self._default: Any = default if isinstance(default, Dictionary) else {}
        self._on, self._off = (
            {group.objgen for group in _dictionaries(self._default.get(key))} for key in ("/ON", "/OFF")
        )

    def show(self, entry: Any) -> bool:
        """`entry` is the value of /OC: a layer, or a rule about several."""
        if not isinstance(entry, Dictionary):
            return True
        if entry.get("/Type") != "/OCMD":
            return self._is_on(entry)
        if isinstance(expression := entry.get("/VE"), Array):
            return self._holds(expression, 0)
        states, policy = list(map(self._is_on, _dictionaries(entry.get("/OCGs")))), entry.get("/P")
        if policy in ("/AllOff", "/AnyOff"):
            states = [not state for state in states]
        return not states or (all if policy in ("/AllOn", "/AllOff") else any)(states)

    def _is_on(self, group: Dictionary) -> bool:
        if (state := group.get(NamePath.Usage.View.ViewState)) is not None:  # as pdfium does for content
            return state != "/OFF"
        is_on = group.objgen in self._on or self._default.get("/BaseState") != "/OFF"
        return is_on and group.objgen not in self._off

    def _holds(self, expression: Any, depth: int) -> bool:
        if not isinstance(expression, Array) or not len(expression) or depth > DEEPEST:
            return not isinstance(expression, Dictionary) or self._is_on(expression)
        operator, *operands = expression
        states = (self._holds(operand, depth + 1) for operand in operands)
        return all(states) if operator == "/And" else any(states) != (operator == "/Not")


def _dictionaries(value: Any) -> list[Dictionary]:
    return [own for own in as_list(value) if isinstance(own, Dictionary)]
