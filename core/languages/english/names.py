"""The words that English puts before, inside and after a name. Titles and endings are folded."""

_MASCULINE = "mr mister sir lord king prince duke father brother uncle pope sheikh master"
_FEMININE = "mrs ms miss madam madame dame lady queen princess duchess mother sister aunt"
_OFFICES = (
    "dr doctor prof professor rev reverend bishop cardinal rabbi imam president minister premier "
    "chancellor secretary senator sen representative rep congressman congresswoman governor gov "
    "mayor ambassador judge justice attorney chairman chairwoman chair director leader speaker "
    "spokesman spokeswoman chief ceo commissioner officer detective inspector sheriff general gen "
    "colonel col major captain capt lieutenant lt sergeant sgt admiral commander coach"
)
# Each title, with the gender that it tells.
TITLES = (
    dict.fromkeys(_OFFICES.split(), "")
    | dict.fromkeys(_MASCULINE.split(), "m")
    | dict.fromkeys(_FEMININE.split(), "f")
)
NAME_JOINERS = frozenset(
    {"of", "for", "the", "and", "on", "to", "&", "-", ".", "'s", "’s"}
    | {"de", "da", "del", "della", "di", "du", "la", "le", "van", "von", "der", "den"}
    | {"al", "el", "bin", "ibn"}
)
NAME_ENDINGS = frozenset({"inc", "corp", "corporation", "co", "company", "ltd", "llc", "plc"})
