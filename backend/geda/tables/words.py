"""What the reader knows of words, in English, German, French, Spanish, Italian and Dutch, once folded."""

import re


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{words})(?![^\W\d_])")


# These stand for a missing number. In a column of text they are categories like any other.
FILLERS = frozenset(
    {"n/a", "na", "n.a.", "n.a", "n/d", "nd", "n.d.", "k.a.", "n.v.t.", "nvt", "s/o", "nan", "null", "none"}
    | {
        "nil",
        "tbd",
        "tba",
        "tbc",
        "pending",
        "unknown",
        "missing",
        "x",
        "?",
        "*",
        "**",
        ":",
        ".",
        "..",
        "...",
    }
    | {"-", "--", "---", "–", "—", "−"}
)

_SUB = (
    r"sub[- ]?totals?|zwischensumme|zwischenergebnis|teilergebnis|sous[- ]totaux|sous[- ]total|subtotale"
    r"|subtotaal|小计|小計"
)
_GRAND = (
    r"grand[- ]totals?|overall total|gesamtsumme|gesamtergebnis|endsumme|total general|totale generale"
    r"|totale complessivo|eindtotaal|totaal generaal|总计|總計|総計"
)
_TOTAL = r"totals?|totale[sn]?|totali|totaux|totaal|sum|summe|gesamt|insgesamt|somme|suma|somma|合计|合計"
TOTAL = _any_word(rf"{_SUB}|{_GRAND}|{_TOTAL}|ergebnis|gesamt\w+")
SURELY_TOTAL = _any_word(f"{_SUB}|{_GRAND}")
SUBTOTAL = _any_word(_SUB)
ASSETS = _any_word("assets|aktiva|actif|activos?|attivo|activa")  # a balance sheet says its total twice
GRAND_TOTAL = _any_word(_GRAND)
# Quick to search for in a million labels; every match of TOTAL, RESULT or RATIO holds one of them.
STEMS = (
    "tota", "sum", "somm", "gesamt", "ergebnis", "计", "計", "net", "gross", "ebit", "ebt", "operat",
    "profit", "marg", "result", "risultat", "roh", "gewinn", "uberschuss", "brut", "benefici", "utile",
    "before", "after", "for the", "closing", "ending", "bedrijfs", "tax", "%", "percent", "change", "growth",
)  # fmt: skip

# The lines of a financial statement that are worked out from those above.
RESULT = re.compile(
    r"(?:(?:gross|net|operating|pre-?tax) (?:profit|margin|income|loss|result|earnings|surplus)"
    r"|net (?:sales|revenues?|assets|cash ?flow|cash (?:from|provided|used).*|(?:change|increase|decrease).*)"
    r"|(?:profit|income|earnings|loss)\W*(?:loss\W*)? (?:before|after|for the|from operations).*"
    r"|(?:adjusted )?ebit(?:da|a)?|ebt|contribution margin|(?:closing|ending) (?:balance|cash)"
    r"|roh(?:ertrag|gewinn|ergebnis)|(?:brutto|netto|betriebs|jahres)(?:gewinn|ergebnis|uberschuss)"
    r"|ergebnis (?:vor|nach) .*|marge brute|resultat (?:net|brut|courant|d.exploitation|avant).*"
    r"|(?:beneficio|margen|resultado) (?:bruto|neto|operativo|de explotacion|antes).*"
    r"|(?:utile|margine|risultato) (?:lordo|netto|operativo|ante).*"
    r"|(?:bruto|netto|bedrijfs)(?:winst|marge|resultaat))(?: ?[(/].*)?"
)
RATIO = re.compile(
    r"(?:percent(?:age)?|%|yoy) (?:change|growth|of .*)"
    r"|(?:.* )?(?:margin|growth|change|share),? \(?(?:in )?%\)?"
)
STATISTIC = re.compile(
    r"average|avg|mean|median|min(?:imum)?|max(?:imum)?|count|std ?dev|standard deviation|durchschnitt"
    r"|mittelwert|anzahl|moyenne|promedio|media|gemiddelde?"
)
# What follows "Total" in a total, as it does not in a company's name.
SUMMED = _any_word(
    r"revenues?|sales|income|costs?|expenses?|expenditures?|spend(?:ing)?|assets|liabilities|equity|amount|due"
    r"|opex|capex|cogs|budget|hours|units|payroll|net|gross|year|all|for|overheads?|profit|kosten|umsatz"
    r"|ausgaben|einnahmen|aktiva|passiva|charges|produits|ventes|ht|ttc|gastos|ingresos|costi|ricavi|omzet"
)
TOTAL_COLUMN = _any_word(
    rf"{TOTAL.pattern}|ytd|fy|full year|^(?:year|annual|jahr|annee)$|h[12]|{STATISTIC.pattern}"
)

NOTE = re.compile(
    r"[*†‡©#]|[(\[]\w{1,2}[)\]]|\w\)\s|\d{1,2}\.?\s+\w+\s+\w+\s+\w+\s|.*:$|\(?\d+ (?:rows?|records?)\b"
    r"|(?:sources?|notes?|nb|quellen?|hinweis|anmerkung(?:en)?|fuente|notas?|fonte|bron|remarques?)\s*[:.]"
    r"|(?:generated|exported|printed|prepared|created|updated|last updated|end of|confidential|page \d)"
)
CONTENTS = re.compile(
    r"(?:table of )?contents?|toc|inhalt(?:sverzeichnis)?|sommaire|indice|inhoud(?:sopgave)?"
)
PAGE = re.compile(r"\b(?:page|seite|pagina|blad)\W*\d+(?:\W*(?:of|von|de|di|van)?\W*\d+)?")

YEAR = _any_word("year|yr|fy|jahr|geschaftsjahr|baujahr|annee|exercice|ano|ejercicio|anno|jaar|boekjaar")
MONTH = re.compile(r"(?:\w+ )?(?:month|monat|mois|mes|mese|maand)(?: (?:no\.?|nr\.?|number))?")
QUARTER = re.compile(r"(?:\w+ )?(?:quarter|qtr|quartal|trimestre|kwartaal)")
DATE = _any_word(r"date|\w*datum|fecha")
PERIOD = _any_word("periods?|perioden?|periodo|zeitraum|season|date")
DURATION = _any_word("hours|hrs|duration|worked|spent|stunden|dauer|heures|duree|horas|ore|uren|duur")
IDENTIFIER = _any_word(r"id|code|zip|postcode|plz|phone|tel|fax|sku|ref|reference|account|part|\w*nummer")
VERSION = _any_word(
    r"versions?|versione|versie|ver|release|build|firmware|revision|sdk|section|clause|chapter|paragraph|wbs"
    r"|kapitel|abschnitt"
)
CATEGORY = re.compile(
    r"(?:.* )?(?:class|category|division|group|band|bracket|tier|grade|type|name|round|klasse|kategorie)"
    r"|(?!.*\bof\b).* (?:number|no\.?|nr\.?)"
)
COMPANY = re.compile(r".*\b(?:ltd|limited|inc|llc|llp|plc|gmbh|ag|sa|se|bv|nv|co|corp|solutions|services)\.?")
RATE = _any_word(r"rate|ratio|margin|share|growth|yield|percent(?:age)?|pct|\w*satz|\w*quote|taux")
# What stands in the corner over the labels, and names the periods beside it.
CORNER = re.compile(r"time(?: period)?|years?|periods?|perioden?|zeit|jahre?|annees?|anos?|jaar")
RESPONDENT = _any_word(
    "respondents?|participants?|students?|pupils?|candidates?|responses?|befragte|teilnehmer"
)
NUMBERED = _any_word("model|type|series|part|room|iso|lot")  # Model 2000 is no year
NOT_DATED = _any_word(r"record|score|result|w.l.[dt]|size|ratio|code|sku|part")  # 10-5-21 under these
COUNTED = re.compile(
    r"^(?:rank|ranking|seed|place|pos\.?|position|no\.?|#|count)$|\b(?:apps|caps|goals|wins|victories|titles|seats)\b"
)
NAME = re.compile(r"(?<!month )name|question")
VALUE = _any_word("value|values|wert|valeur|valor|valore|waarde|amount|details?|description|answer|result")
