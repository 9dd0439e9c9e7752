"""The two languages that players read."""

import re
from typing import Literal

Language = Literal["en", "fr"]

_FRENCH_SPACE = re.compile(r" (?=[:;!?»%])|(?<=«) |(?<=n°) ")


class Phrase:
    """One thing to say, in English and in French. `{name}` marks a value to fill in."""

    __slots__ = ("en", "fr")

    def __init__(self, en: str, fr: str) -> None:
        self.en = en
        self.fr = _FRENCH_SPACE.sub("\N{NO-BREAK SPACE}", fr)

    def say(self, language: Language, /, **values: object) -> str:
        """The phrase in one language. A value that is itself a phrase is said in it too."""
        template = self.fr if language == "fr" else self.en
        if not values:
            return template
        return template.format_map(
            {k: v.say(language) if isinstance(v, Phrase) else v for k, v in values.items()}
        )

    def fill(self, **values: object) -> "Phrase":
        # Not through __init__: the values may be users' text, which stays as it was typed.
        filled = object.__new__(Phrase)
        filled.en, filled.fr = self.say("en", **values), self.say("fr", **values)
        return filled
