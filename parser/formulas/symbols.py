"""The LaTeX for each character. No character of a page passes into a formula unless it is known to be inert there."""

import re
import unicodedata
from functools import lru_cache


def _commands(listed: str) -> dict[str, str]:
    return {entry[0]: f"\\{entry[1:]}" for entry in listed.split()}


GREEK = _commands(
    "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu νnu ξxi "
    "πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta "
    "ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ϒUpsilon ΦPhi ΨPsi \u03a9Omega \u2126Omega ℓell ℏhbar ıimath ȷjmath"
)
RELATIONS = {"=": "=", "<": "<", ">": ">"} | _commands(
    "≤leq ≥geq ⩽leqslant ⩾geqslant ≦leqq ≧geqq ≠neq ≈approx ∼sim ~sim ≃simeq ≅cong ≡equiv ∝propto ≪ll ≫gg ≲lesssim "
    "≳gtrsim ≺prec ≻succ ⪯preceq ⪰succeq ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊥perp ⊢vdash ⊨models "
    "→to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ⟶longrightarrow ⟹Longrightarrow "
    "⟺Longleftrightarrow ⇌rightleftharpoons ↑uparrow ↓downarrow ≔coloneqq ≜triangleq ≐doteq"
)
OPERATORS = {"+": "+", "−": "-", "-": "-", "–": "-", "‐": "-"} | _commands(
    "±pm ∓mp ×times ÷div ·cdot ⋅cdot ∙cdot •bullet ∗ast *ast ⋆star ∘circ ◦circ ∪cup ∩cap ∧wedge ∨vee ⊕oplus ⊗otimes "
    "⊙odot ⊖ominus ∖setminus"
)
LARGE = _commands("∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⨁bigoplus ⨂bigotimes")
OPENING = {"(": "(", "[": "[", "{": r"\{"} | _commands("⟨langle \u2329langle \u3008langle ⌊lfloor ⌈lceil")
CLOSING = {")": ")", "]": "]", "}": r"\}"} | _commands("⟩rangle \u232arangle \u3009rangle ⌋rfloor ⌉rceil")
BARS = {"|": "|", "∣": "|", "‖": r"\|", "∥": r"\|"}
_OTHERS = (
    {sign: sign for sign in ".,;:!?/@"}
    | {sign: f"\\{sign}" for sign in "%#$&_"}
    | {"'": "'", "’": "'", "⁄": "/", "∕": "/", "∶": ":", "°": r"{}^{\circ}", "″": "''"}
    | _commands(
        "∞infty ∂partial ∇nabla ∀forall ∃exists ∅emptyset ¬neg ′prime …ldots ⋯cdots ⋮vdots ⋱ddots †dagger ‡ddagger "
        "⊤top ∠angle △triangle □square ℜRe ℑIm ℵaleph ℘wp √surd ∴therefore \\backslash \u0338not"
    )
)
SIGNS = GREEK | RELATIONS | OPERATORS | LARGE | OPENING | CLOSING | BARS | _OTHERS
ACCENTS = _commands(
    "ˆhat ^hat \u0302hat ˜tilde ~tilde \u0303tilde ¯bar ˉbar ‾bar \u0304bar \u0305bar ˙dot \u0307dot ¨ddot \u0308ddot "
    "\u20d7vec →vec ˇcheck \u030ccheck ˘breve \u0306breve ´acute \u0301acute `grave \u0300grave "
    "˚mathring \u030amathring"
)
#: A tall bracket is built from these. The straight middle parts say nothing of which bracket it is.
PARTS = {
    part: whole
    for whole, parts in zip("()[]{}∫√", ("⎛⎝", "⎞⎠", "⎡⎣", "⎤⎦", "⎧⎨⎩", "⎫⎬⎭", "⌠⌡", "⎷"), strict=True)
    for part in parts
}
PARTS |= dict.fromkeys("⎜⎟⎢⎥⎪⎮⏐", "")
WITH_LIMITS = frozenset({"lim", "max", "min", "sup", "inf", "det", "gcd", "liminf", "limsup", "argmax", "argmin"})
FUNCTIONS = WITH_LIMITS | frozenset(
    "sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan log ln lg exp arg deg dim ker hom Pr".split()  # noqa: SIM905
)

_ALPHABETS = {
    "DOUBLE-STRUCK": "mathbb",
    "SCRIPT": "mathcal",
    "FRAKTUR": "mathfrak",
    "BLACK-LETTER": "mathfrak",
    "BOLD ITALIC": "boldsymbol",
    "BOLD": "mathbf",
    "ITALIC": "italic",
    "PLANCK": "italic",
    "SANS-SERIF": "mathsf",
    "MONOSPACE": "mathtt",
}
_IN_TEXT = {sign: f"\\{sign}" for sign in "%#$&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    "`": "‘",
}
_STYLED = re.compile("[\u2102\u210a-\u2112\u2115\u2119-\u211d\u2124\u2128\u212c-\u2134\U0001d400-\U0001d7ff]")


@lru_cache(maxsize=4096)
def unstyled(character: str) -> tuple[str, str]:
    """One of Unicode's mathematical letters as the plain letter and its alphabet: ℝ is R in "mathbb"."""
    if character in SIGNS or not _STYLED.match(character):
        return character, ""
    name, plain = unicodedata.name(character, ""), unicodedata.decomposition(character).split()[-1:]
    alphabet = next((own for word, own in _ALPHABETS.items() if word in name), "")
    return chr(int(plain[0], 16)) if plain else character, alphabet


def as_text(text: str) -> str:
    return r"\text{" + "".join([_IN_TEXT.get(character, character) for character in text]) + "}"
