"""Language codes, as each engine wants them."""

from string import ascii_lowercase

from .protocol import Unavailable

_MAIN = "PP-OCRv6_small_rec"  # Latin scripts, Chinese and Japanese
_CODES = {
    _MAIN: "af:afr az:aze bs:bos ca:cat cs:ces cy:cym da:dan de:deu en:eng es:spa et:est eu:eus fi:fin fr:fra ga:gle "
    "gl:glg hr:hrv hu:hun id:ind is:isl it:ita ja:jpn la:lat lb:ltz lt:lit lv:lav mi:mri ms:msa mt:mlt nl:nld no:nor "
    "oc:oci pl:pol pt:por qu:que ro:ron sk:slk sl:slv sq:sqi sv:swe sw:swa tl:fil tr:tur uz:uzb vi:vie zh:chi_sim "
    "zh-hant:chi_tra ch:chi_sim",
    "arabic_PP-OCRv5_mobile_rec": "ar:ara fa:fas ps:pus sd:snd ug:uig ur:urd",
    "cyrillic_PP-OCRv5_mobile_rec": "bg:bul kk:kaz ky:kir mk:mkd mn:mon sr:srp tg:tgk tt:tat",
    "devanagari_PP-OCRv5_mobile_rec": "hi:hin mr:mar ne:nep sa:san",
    "el_PP-OCRv5_mobile_rec": "el:ell",
    "eslav_PP-OCRv5_mobile_rec": "be:bel ru:rus uk:ukr",
    "korean_PP-OCRv5_mobile_rec": "ko:kor",
    "ta_PP-OCRv5_mobile_rec": "ta:tam",
    "te_PP-OCRv5_mobile_rec": "te:tel",
    "th_PP-OCRv5_mobile_rec": "th:tha",
    "": "am:amh bn:ben gu:guj he:heb hy:hye ka:kat km:khm kn:kan ml:mal my:mya pa:pan si:sin",  # Tesseract alone
}
#: Letters without which a recogniser cannot read a language. For other scripts than Latin, a sample.
_LETTERS = (
    "afr:êëôïû aze:çəğıöşü bos,hrv:čćđšž cat:àçèéíïòóúü ces:áčďéěíňóřšťúůýž cym:âêîôûŵŷ dan,nor:æøå deu:äöüß "
    "spa,glg:áéíñóúü est:äõöüšž eus,fil,que:ñ fin,swe:äöå fra:àâçéèêëîïôùûœ gle:áéíóú hun:áéíóöőúüű isl:áðéíóúýþæö "
    "ita:àèéìòù ltz:äéë lit:ąčęėįšųūž lav:āčēģīķļņšūž mri:āēīōū mlt:ċġħż nld:éëï oci:àçèéíòóú pol:ąćęłńóśźż "
    "por:áâãàçéêíóôõú ron:ăâîșț slk:áäčďéíĺľňóôŕšťúýž slv:čšž sqi:çë tur:çğıöşü "
    "vie:ăâđêôơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ chi_sim:的国这们 chi_tra:的國這們 jpn:のはをアン円 "
    "ara:ابتعة fas:پچژگ pus:ټښږ snd:ڀٽڪ uig:ېۆۇ urd:ٹڈےں bul,rus:бджщъя bel:ўіёы ukr:ґєії kaz:әғқңұ kir:ңөү "
    "mkd:ѓќѕџ mon:өү srp:ђћџљњ tgk:ғӣқӯҳҷ tat:әөүҗңһ hin,mar,nep,san:कखगािी ell:αβγδάέώς kor:가는다이한 "
    "tam:அகதம tel:అకతమ tha:กขคงาิ"
)
_NEEDED = {code: row.partition(":")[2] for row in _LETTERS.split() for code in row.partition(":")[0].split(",")}
_ROWS = [(*pair.split(":"), model) for model, pairs in _CODES.items() for pair in pairs.split()]
_TESSERACT = {short: long for short, long, _ in _ROWS}
_RECOGNISERS = {long: model for _, long, model in _ROWS}


def tesseract_languages(lang: str) -> list[str]:
    """A code that is not in the table is taken for one of Tesseract's own."""
    return [_TESSERACT.get(code.lower(), code) for code in lang.split("+")]


def paddle_recogniser(lang: str) -> str:
    """The one model that reads all these languages. Each of them also reads English."""
    models = {_RECOGNISERS.get(code, "") for code in tesseract_languages(lang) if code != "eng"} or {_MAIN}
    if len(models) > 1 or "" in models:
        raise Unavailable(f"PaddleOCR has no model for the language {lang!r}")
    return models.pop()


def lacking_letters(lang: str, alphabet: str) -> list[str]:
    needed = "".join(_NEEDED.get(code, ascii_lowercase) for code in tesseract_languages(lang))
    return [letter for letter in dict.fromkeys(needed) if letter not in alphabet]
