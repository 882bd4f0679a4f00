"""Usual answer scales, lowest first. A comma separates levels, and a bar separates words for one level."""

SCALES = (
    # amount
    "none|no|zero|nil, negligible|minimal|lowest|extremely low, very low, low|lo|lower, medium low|low medium, "
    "medium|med|mid|middle|moderate|normal|average|intermediate, medium high, high|hi|higher|upper, very high, "
    "highest|extreme|extremely high|critical|urgent|severe",
    "none|not at all, very little, a little|little|few|a few, some|a fair amount|a moderate amount, "
    "quite a bit|quite a lot, a lot|much|many|lots, very much|a great deal|most, all",
    # size
    "xxs, xs|tiny|very small|extra small, s|small, m|medium, l|large|big, xl|very large|extra large|huge, xxl",
    # frequency
    "never, almost never|very rarely|hardly ever, rarely|seldom, occasionally, sometimes, about half the time, "
    "often|frequently, very often|very frequently, usually|most of the time, almost always, always|all the time",
    "never, yearly|annually|once a year, quarterly, monthly|once a month, weekly|once a week, daily|every day, hourly",
    # quality
    "none, worst|terrible|awful, very poor|very bad, poor|bad|low, below average, fair, "
    "average|ok|okay|neutral|neither good nor bad|acceptable|satisfactory|medium, "
    "above average, good, very good, great, excellent, "
    "outstanding|best|perfect",
    "much worse, worse, somewhat worse|slightly worse, same|the same|about the same|no change|unchanged, "
    "somewhat better|slightly better, better, much better",
    "very negative, negative, somewhat negative, neutral, somewhat positive, positive, very positive",
    "very easy, easy, medium|moderate|normal, hard|difficult, very hard|very difficult",
    # severity
    "none|absent|normal|healthy|no, trivial|minimal, slight, mild|minor, moderate, moderately severe, "
    "major|serious|marked, severe, very severe|extreme|profound, critical|life threatening, fatal",
    # degree, before a shared word such as "relevant"
    "not|non, partly|partially|marginally|possibly, definitely|highly|fully|perfectly",
    # attainment
    "fail, pass, merit, distinction",
    "novice, beginner|basic, intermediate, advanced, expert",
    "bronze, silver, gold, platinum",
    "first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth",
    "zero, one, two, three, four, five, six, seven, eight, nine, ten",
    "freezing, cold, cool, mild, warm, hot",
    "no|n, maybe, yes|y",
    "false, true",
)

# How strongly a word such as "agree" or "satisfied" is meant. The empty string is the word alone.
STRENGTHS = (
    "a little|a bit|slightly|mildly",
    "somewhat|partly|tend to|rather",
    "moderately|fairly",
    "mostly|quite",
    "",
    "very|strongly|highly",
    "extremely|completely|totally|very strongly",
)
DENIALS = ("not at all", "not", "not very|not so|not too")
MIDPOINTS = frozenset(["neutral", "undecided", "no preference"])

_NO_EXPERIENCE = (
    *("did not use", "didn't use", "do not use", "don't use", "never used", "never used it", "not used"),
    *("have not used", "haven't used", "no experience", "did not attend", "not tried"),
)
NON_ANSWERS = frozenset(
    [
        *_NO_EXPERIENCE,
        *("don't know", "dont know", "do not know", "i don't know", "dk", "unknown", "not sure", "no opinion"),
        *("prefer not to say", "prefer not to answer", "refused", "no answer", "no response", "not answered"),
        *("not applicable", "does not apply", "missing", "blank", "inapplicable", "iap", "skipped", "not asked"),
        *("can't say", "cannot say", "can't choose", "refusal", "declined", "rather not say", "not stated", "no data"),
        *("not available", "not ascertained", "weiß nicht", "keine angabe", "ne sait pas", "no sabe", "não sabe"),
    ]
)
# They count as missing, but some scales have them in the middle or at an end.
PERHAPS_MIDPOINTS = frozenset(
    ["not sure", "no opinion", "can't say", "cannot say", "can't choose", "-", "--", "\u2013", *_NO_EXPERIENCE]
)

# Words and abbreviations that make a number a quantity. Answers that differ in them have no certain order.
UNITS = (
    r"(?:sec(?:ond)?|min(?:ute)?|h|hr|hour|d|day|w|wk|week|fortnight|mo|mon|mth|month|qtr|y|yr|year|decade"
    r"|stunden?|tage?|wochen?|monate?|jahre?|heure|jour|semaine|mois|an|hora|d[ií]a|semana|m[eê]s(?:es)?|a[ñn]o"
    r"|[kcm]?m|mi|mile|ft|in|inch(?:es)?|[kmµμ]?g|lb|oz|[cm]?l|[kmgt]b|am|pm|cent"
    r"|k|thousand|tsd|lakh|crore|million|mil|mio|mn|billion|bn|b)s?"
)
