"""A percentile campaign with one character, Ana, who belongs to p1."""

from tests.support.game import Game

CHARACTERISTICS = {"physique": 45, "agilite": 35, "intelligence": 80, "chance": 50}
SAVES = {"raison": 30, "peur": 14, "corps": 25}
ANA = {
    "owner": "p1",
    "stats": CHARACTERISTICS | SAVES,
    "skills": {"medecine": 10, "xenologie": 11},
    "pools": {"health": 12},
}


def with_ana(stats=None, pools=None, **options):
    game = Game("percentile", **options)
    sheet = {"stats": ANA["stats"] | (stats or {}), "pools": ANA["pools"] | (pools or {})}
    game.create("ana", **ANA | sheet)
    return game


def check(game, stat, *faces, **fields):
    return game.do("percentile.check", character="ana", stat=stat, faces=list(faces), **fields)


def graded(entry):
    return entry["roll"]["total"], entry["roll"]["outcome"]
