"""The two languages that players read."""

from typing import Literal, NamedTuple

Language = Literal["en", "fr"]


class Phrase(NamedTuple):
    """One thing to say, in English and in French. `{name}` marks a value to fill in."""

    en: str
    fr: str

    def say(self, language: Language, /, **values: object) -> str:
        """The phrase in one language. A value that is itself a phrase is said in it too."""
        template = self.fr if language == "fr" else self.en
        if not values:
            return template
        return template.format_map(
            {k: v.say(language) if isinstance(v, Phrase) else v for k, v in values.items()}
        )

    def fill(self, **values: object) -> "Phrase":
        return Phrase(self.say("en", **values), self.say("fr", **values))
