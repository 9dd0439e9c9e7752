"""Two small tables, and shorthands, for the tests of retractions, corrections and rulings."""

from tests.support.game import Game

STATS = {"physique": 45, "agilite": 35, "intelligence": 80, "chance": 50}
SAVES = {"raison": 30, "peur": 14, "corps": 25}
CHECK = {"type": "percentile.check", "character": "ana", "stat": "physique"}
ATTACK = {"type": "galactiques.attack", "character": "ana", "target": "orc", "weapon": "lame"}


def crew():
    """Ana and Bob check physique under 45, or under 55 with athletisme."""
    game = Game("percentile")
    sheet = {"stats": STATS | SAVES, "skills": {"athletisme": 10}, "pools": {"health": 20}}
    game.create("ana", owner="p1", **sheet)
    game.create("bob", owner="p2", **sheet)
    return game


def duel(health=20):
    """Ana hits the orc on a 10 or more. She has 2 pc, each worth +5."""
    game = Game("galactiques")
    weapons = {"lame": {"damage": "1d6"}, "hache": {"damage": "1d6+1d8"}}
    game.create("ana", owner="p1", stats={}, pools={"health": health}, weapons=weapons)
    game.create("orc", stats={}, pools={"health": 20})
    return game


def check(game, *faces, who="gm", **fields):
    return game.send(CHECK | fields | {"faces": list(faces)}, who).seq


def attack(game, face, **fields):
    return game.send(ATTACK | fields | {"faces": [face]}).seq


def wound(game, amount, character="ana"):
    return game.do("wound", character=character, amount=amount)["seq"]


def retract(game, seq):
    return game.do("retract", entry=seq, reason="A slip")


def correct(game, seq, command, **fields):
    return game.do("correct", entry=seq, reason="A slip", command=command, **fields)


def affected(view):
    return [each["seq"] for each in view["affected"]]


def status(game, seq):
    view = game.entry(seq)
    return view["status"], view.get("status_by")
