"""The closed lists of words that an order may hold without changing what it asks."""

# Grammar, courtesy, and words for the place. No negation, quantity or comparison is among them.
FILLER = """been being a an the please pls kindly thanks thank all any every each this that these those my
our of in on to for from with as is are be it its them their they so and by at into onto within inside
there here now also can could you i we me us want need like would d should must let lets s re ve get gets
make do have has using use via sheet worksheet tab table data dataset spreadsheet workbook file list excel
current existing whole entire quickly simply properly actually instead sure will rather straight
themselves itself"""

# What a row can be called. So can whatever the sheet, the file or a header is named after.
ROWS = """row line entry record item one everyone everybody anyone anybody anything everything people
person thing transaction order invoice payment sale purchase booking reservation ticket claim expense
shipment delivery visit appointment call case job task project request application registration signup
response event session trip customer client employee staff worker student pupil member patient guest
attendee supplier vendor contact user lead deal account product book part asset vehicle property listing
loan donation donor subscription result reading measurement test course player team company store
candidate applicant participant tenant bill receipt title work holder folk name run shift stay trade
transfer unit"""

COLUMN = r"(?:columns?|cols?|fields?)"
HEADER = (
    r"(?:(?:column |table )?(?:headers?|headings?)(?: (?:row|line|cells))?|(?:column|field) "
    r"(?:titles|names|labels)|(?:top|first|title) (?:row|line)|row of (?:headers|headings|titles))"
)
SELECTION = (
    r"(?:the )?(?:selection|(?:selected|highlighted|these|those) (?:cells|range|rows|columns)"
    r"|(?:this|that|the current|the active|the selected) (?:cell|range|column|row))"
)
SHEET = r"(?:sheet|worksheet|tab)"
DELETE = (
    r"delete|wipe(?: out)?|prune|cull|dump|chuck(?: out)?|toss(?: out)?|axe|kill|do away with|remove"
    r"|drop(?![\s-]?downs?)"
    r"|erase|discard|eliminate|purge|bin|ditch|lose|get rid of"
    r"|(?:take|throw|strip|cut|weed|clear|kick) (?:out|away)|throw out"
)
ADD = "add insert create put append include place give build generate produce set up new bring"
WHERE = "where whose which who when whenever wherever if that having have has got marked"
BLANK = r"(?:blanks?|empty|empties|missing|unfilled|gaps?|nulls?)"

# An order has a verb that tells, where a sentence or a clause begins. Or it says how things should be.
VERBS = (
    rf"{DELETE}|(?:re-?)?(?:sort|order|arrange|organi[sz]e|name|label|title|size|code|format|place|write"
    r"|shape|set)|alphabeti[sz]e|rank|line up|sequence|see|view|shuffle"
    r"|(?:un)?(?:filter|hide|freeze|pin|merge|pivot|wrap|bold|lock)|auto-?(?:filter|fit|size|sum)|narrow"
    r"|restrict|limit|exclude|keep|retain|leave|show|display|reveal|take|cut|strip|clear|clean|tidy|trim"
    r"|chop|shave|empty|blank|de-?dup(?:e|licate)?|collapse|add|sum|total(?= (?:up|the))|tot|stick|tack"
    r"|pop|put|give|get|make|turn|switch|change|convert|update|correct|fix|overwrite|enter|type|insert"
    r"|append|create|build|generate|embed|draw|plot|chart|graph|apply|use|style|colou?r(?:-code)?|shade"
    r"|tint|paint|fill|highlight|mark|flag|light|call|pick|embolden|italici[sz]e|underline|cent(?:er|re)"
    r"|(?:(?:left|right)-?)?align|widen|fit|adjust|anchor|stop|print|repeat|swap|substitute|find|search"
    r"|populate|default|(?:upper|lower|proper|title)[ -]?case|capitali[sz]e|standardi[sz]e|normali[sz]e"
    r"|split|separate|break|divide|parse|combine|join|concat(?:enate)?|extract|pull|bring|fetch|grab"
    r"|match|map|import|enrich|attach|copy|paste|duplicate|move|shift|[vx]-?lookup|look ?up|define|link"
    r"|validate|allow|refresh|enable|round|finish|have"
    r"|increase|decrease|raise|reduce|lower|multiply|subtract|deduct|knock|double|halve|bump|zero"
)
TELLS = (
    rf"(?:^|[,;:.?!–-] |\b(?:and|then|only|so|please|can you|could you|you can|you mind) )(?:{VERBS})\b"
    r"|you mind"
    r"|^(?:blank|empty|missing) .* to |^(?:the )?head(?:er|ing)s?(?: row)? in |\d ?d\.?p\b|yyyy|drop-?down"
    r"|data bars|\bborders?\b|\bwidth \d|\bfont\b|\b(?:as|in) a pivot"
    r"|totals? (?:row|under|below|at the bottom)|^new column|(?:blank|empty|new) (?:column|col|row) (?:to"
    r"|before|after"
    r"|above|below)"
    r"|^can .* have |\b(?:should|must|needs?|want|(?:i'd|would) like|can go)\b"
    r"|\b(?:in|all) (?:bold|italics|caps|capitals)|(?:upper|lower|proper|title).?case"
    rf"|^(?:in|on|for|if|where|when)\w* .*\b(?:{VERBS})\b|decimal|\bformat|text.to.columns|pivot.?table"
    r"|(?:chart|graph).*(?:sheet|tab|workbook)"
    r"|(?:est|most recent)\b.*\bfirst$"
)
NAMED = r"(?:called|named|titled|headed|labell?ed)"
