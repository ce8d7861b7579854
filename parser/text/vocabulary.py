"""Every word of a natural language that the stages know, by what it tells them and by language.

Words are in lower case and parted by spaces; an underscore stands for a space within a phrase.
"""

import re
from functools import cache

VOCABULARY = {
    # What opens a caption.
    "table": "en: table tab; de: tabelle; es: tabla cuadro; fr: tableau; it: tabella; nl: tabel; pt: tabela; "
    "ru: таблица; zh: 表",
    "figure": "en: figure fig chart; de: abbildung abb; es: figura",
    "picture": "en: scheme plate graph diagram map photo listing; nl: figuur; ru: рисунок рис; zh: 图 図",
    "exhibit": "en: exhibit",  # in a contract it is an annex, so it needs more to be a caption
    "supplementary": "en: supplementary appendix",
    "continued": "en: cont contd continued continuation continues; de: fortsetzung; es: continuación; fr: suite",
    "note": "en: note notes source sources data_source data_sources abbreviation abbreviations doi; "
    "de: quelle; es: fuente",
    # What opens a heading, or a table's last row.
    "division": "en: chapter section part article appendix annex schedule unit lesson step item; "
    "de: kapitel abschnitt teil artikel anhang; es: capítulo artículo anexo; fr: chapitre annexe; ru: глава статья",
    "section name": "en: abstract introduction background methods results discussion conclusion conclusions references "
    "bibliography acknowledgements acknowledgments summary overview contents index preface",
    "total": "en: total subtotal net balance; de: summe gesamt; nl: totaal; ru: итого",
    # Page numbers, as in "Page 3 of 9".
    "page": "en: page pages pg p.; de: seite; es: página pagina; ru: стр; zh: 页 頁",
    "of": "en: of; de: von; es: de; fr: sur",
    # Sentences: what ends none although a full stop follows, and what can end no phrase.
    "abbreviation": "en: e.g i.e cf vs fig figs p pp approx et_al ca; de: z.b z._b bzw",
    "title": "en: no fig figs dr mr mrs ms eq",
    "function word": "en: of and or the for in to by with on at from per a an than as",
    "ordinal": "en: st nd rd th; fr: e er re ère ème; es: o",
    # The months of languages that write a day as "24.", which is then no number of a list.
    "month": "de: januar jänner februar märz april mai juni juli august september oktober november dezember; "
    "da: marts maj december; no: mars desember; "
    "cs: ledna února března dubna května června července srpna září října listopadu prosince; "
    "fi: tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta "
    "marraskuuta joulukuuta",
    # Front matter and forms.
    "affiliation": "en: universi department dept. institut hospital college school_of faculty laborator center centre",
    "identifier": "en: invoice order account customer receipt claim policy total balance amount; "
    "de: rechnung rechnungsnummer kundennummer summe; fr: facture; nl: factuur factuurnummer totaal; es: factura",
    "telephone": "en: tel telephone phone fax mobile; de: telefon; fr: tél; es: teléfono; nl: telefoon",
    "street": "en: street st. road rd. avenue ave lane drive suite p.o. po_box; de: straße strasse str. postfach; "
    "fr: rue; es: calle; nl: straat postbus",
    # What a library prints on a copy.
    "stamp": "en: downloaded_from downloaded_by downloaded_on download_date this_content_downloaded "
    "authorized_licensed_use; de: heruntergeladen; fr: téléchargé; es: descargado",
    # A hyphen at a line's end.
    "conjunction": "en: and or; de: und oder bzw sowie",
    "compound start": "en: self well cross half long short high low third non",
    "prefix": "en: in con pro per pre for with be out over under there where how can",
    "ending": "en: ing ings ed er ers est less ful age ages ly",
    "ending start": "en: iat uat ate ati ato isa ise isi iza ize izi ic iti ity abi abl ibi ibl ment "
    "ness ous sion tion ally anc ant enc ent",
    "article of open compounds": "en: the",
    "article of closed compounds": "de: der",
}


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for entry in VOCABULARY[kind].split("; ") for word in entry.split()[1:])


def any_of(*kinds: str, capitalised: bool = False) -> str:
    """A regular expression for any of these words, in any letter case unless it must be capitalised."""
    choices = sorted({word for kind in kinds for word in words(kind)}, key=lambda word: (-len(word), word))
    if capitalised:
        return f"(?:{'|'.join(re.escape(word.capitalize()) for word in choices)})"
    return f"(?i:{'|'.join(map(re.escape, choices))})"
