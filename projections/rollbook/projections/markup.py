"""Markdown and BBCode. All text goes through `text`, so that none of it becomes markup."""

import re

_LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _one_line(text: str) -> str:
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", _LINE_BREAKS.sub(" ¶ ", text.strip()))


class Markdown:
    media_type = "text/markdown"
    _SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&$@]|^[-+=]|(?<=^\d)[.)]")

    def text(self, text: str) -> str:
        return self._SPECIAL.sub(r"\\\g<0>", _one_line(text))

    def heading(self, markup: str, level: int = 1) -> str:
        return ("\n" if level > 1 else "") + f"{'#' * level} {markup}\n\n"

    def strong(self, markup: str) -> str:
        return f"**{markup}**"

    def struck(self, markup: str) -> str:
        return f"~~{markup}~~"

    def item(self, markup: str) -> str:
        return f"- {markup}\n"


class BBCode(Markdown):
    media_type = "text/plain"
    # BBCode has no escape that every forum honours, so brackets become their wide twins.
    _WIDE = str.maketrans("[]<>", "［］＜＞")

    def text(self, text: str) -> str:
        return _one_line(text).translate(self._WIDE)

    def heading(self, markup: str, level: int = 1) -> str:
        return ("\n" if level > 1 else "") + f"[b][u]{markup}[/u][/b]\n\n"

    def strong(self, markup: str) -> str:
        return f"[b]{markup}[/b]"

    def struck(self, markup: str) -> str:
        return f"[s]{markup}[/s]"

    def item(self, markup: str) -> str:
        return f"{markup}\n"


Markup = Markdown
MARKUPS: dict[str, Markup] = {"markdown": Markdown(), "bbcode": BBCode()}
