"""Any other game: its own stats, skills and pools, and checks written as formulas."""

from rollbook.rules import Phrase, Play, RuleSystem, Settings


class Custom(RuleSystem):
    name = "custom"
    title = Phrase("Any other game", "Tout autre jeu")
    summary = Phrase(
        "your own stats, pools and rests, with checks written as formulas",
        "vos caractéristiques, vos réserves et vos repos, avec des jets écrits en formules",
    )
    required_pools = ()

    def stat_names(self, options: Settings) -> None:
        return None

    def demo(self, play: Play) -> None:
        health = {"max": 20, "recover": {"short": "1d8 + @con", "long": "all"}}
        ki = {"max": 4, "recover": {"short": "half", "long": "all"}}
        mira = {"stats": {"dex": 3, "con": 1}, "pools": {"health": health, "ki": ki}}
        tomas = {"stats": {"dex": 0, "con": 2}, "pools": {"health": health}}
        play("p1", "create_character", id="mira", name="Mira", **mira)
        play("p2", "create_character", id="tomas", name="Tomas", **tomas)
        play("gm", "start_session", title="Valombre")
        play("p1", "roll", character="mira", expression="1d20 + @dex", against=12, advantage=True)
        play("p2", "roll", character="tomas", expression="1d20 + @con", against=14)
        play("gm", "wound", character="tomas", amount="2d6 + 2")
        play("p1", "spend", character="mira", pool="ki", amount=3)
        play("p1", "roll", character="mira", expression="2d6! + @dex")
        play("gm", "rest", characters=["mira", "tomas"], hours=1, kind="short")
