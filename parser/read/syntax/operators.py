"""The resources that a content stream uses, and whether its operators are sound."""

import re
import warnings
from collections.abc import Iterable

import pikepdf
from pikepdf import Array, ContentStreamInlineImage, Name, String

from .streams import DamagedStream

#: A kind of resource, such as "/Font", and a name among that kind.
Use = tuple[str, str]

_KINDS = {b"Tf": "/Font", b"Do": "/XObject", b"gs": "/ExtGState", b"cs": "/ColorSpace"}
_USE = re.compile(rb"(/[^\s/\[\]()<>]*)\s+(?:[-+.\d]+\s+)?(Tf|Do|gs|cs)")
_BUILT_IN = {b"/DeviceGray", b"/DeviceRGB", b"/DeviceCMYK", b"/Pattern"}  # colour spaces
_TAKE_STRINGS = {b"Tj", b"TJ", b"'", b'"'}
#: How many numbers the operators take that place text. pdfium fills in zeros for any that are missing.
_PLACING = {b"Td": 2, b"TD": 2, b"Tm": 6, b"cm": 6, b"Tf": 2}
_OTHERS = (
    b"b B b* B* BDC BI BMC BT BX c CS d d0 d1 DP EI EMC ET EX f F f* G g h i ID j J K k l m M MP n q Q re RG rg ri"
    b" s S SC sc SCN scn sh T* Tc TL Tr Ts Tw Tz v w W W* y"
)
_OPERATORS = {*_KINDS, *_TAKE_STRINGS, *_PLACING, *_OTHERS.split()}
#: Numbers that a careless writer prints, and that every viewer takes as best it can.
_SLOPPY_NUMBER = re.compile(rb"[-+.,\deE]+|[-+]?(?i:nan|inf|infinity)")


def likely_uses(content: bytes) -> set[Use]:
    """Quick, but a string that reads like an operator gives one too many."""
    found = set(_USE.findall(content))
    return {(_KINDS[operator], name.decode("latin-1")) for name, operator in found if name not in _BUILT_IN}


def checked_uses(content: bytes) -> set[Use]:
    """Raises DamagedStream if the content has a fault that can lose or misplace text."""
    with pikepdf.new() as scratch, warnings.catch_warnings(record=True, action="always") as cut_short:
        try:
            instructions = pikepdf.parse_content_stream(scratch.make_stream(content))
            faults = [text for text in scratch.get_warnings() if "duplicated key" not in text]
        except (pikepdf.PikepdfError, RuntimeError, TypeError, ValueError) as error:
            raise DamagedStream from error
        if cut_short or faults:
            raise DamagedStream
        return set(_uses(instructions))


def _uses(instructions: Iterable[pikepdf.ContentStreamInstruction | ContentStreamInlineImage]) -> Iterable[Use]:
    may_be_unknown, sloppy = False, False
    for instruction in instructions:
        if isinstance(instruction, ContentStreamInlineImage):
            continue
        operator, operands = instruction.operator.unparse(), instruction.operands
        if operator in (b"BX", b"EX"):
            may_be_unknown = operator == b"BX"
        elif operator not in _OPERATORS:
            if not (may_be_unknown or _SLOPPY_NUMBER.fullmatch(operator)):
                raise DamagedStream
            sloppy = True
            continue
        elif operator in _TAKE_STRINGS:
            if len(operands) != (3 if operator == b'"' else 1) or not isinstance(operands[-1], String | Array):
                raise DamagedStream
        elif (len(operands) < _PLACING.get(operator, 0) and not sloppy) or any(
            isinstance(operand, String) for operand in operands
        ):
            raise DamagedStream
        elif operator in _KINDS and operands and isinstance(operands[0], Name):
            yield _KINDS[operator], operands[0].unparse().decode()
        sloppy = False
