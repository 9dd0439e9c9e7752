"""Names as people type them: `SANG-FROID`, `Sang froid` and `sang_froid` are one name."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

_SEPARATORS = re.compile(r"[\s_\-‐-―−]+")
_PLAIN = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_FRENCH = {"armure": "armour", "defense": "defence", "sante": "health", "pv": "health"}


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The form of a skill's, weapon's or rank's name that sheets use as a key."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", name).casefold())
    plain = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", folded)).translate(_PLAIN)
    return _SEPARATORS.sub("_", plain).strip("_")


def stat_key(name: str) -> str:
    """The key of a stat or a pool. The few that every system shares have French names too."""
    key = key_of(name)
    return _FRENCH.get(key, key)


def nearest(name: str, known: Iterable[str], likeness: float = 0.0) -> str | None:
    matches = get_close_matches(name, sorted(known), n=1, cutoff=likeness)
    return matches[0] if matches else None
