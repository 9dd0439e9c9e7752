"""Campaigns made over HTTP, for tests that start in the middle of play."""

ATTRIBUTES = ("adresse", "puissance", "clairvoyance", "presence", "trempe")


def add_fighter(table, id, name, owner=None, scores=(4, 5, 3, 3, 4), **fields):
    return table.do(
        "create_character",
        id=id,
        name=name,
        owner=owner and table.ids[owner],
        stats=dict(zip(ATTRIBUTES, scores, strict=True)),
        **{"skills": {"melee": 3}, "weapons": {"sabre": {"damage": "1d8+2"}}} | fields,
    )


def an_evening(table, hero="Kael", said="The brute had cover."):
    """A wasteland fight in full swing, with a dispute and a call. Gives their entries' numbers."""
    add_fighter(table, "kael", hero, "p1")
    add_fighter(table, "maelle", "Maëlle", "p2", (6, 3, 5, 4, 3))
    add_fighter(table, "brute", "Brute", scores=(2, 6, 2, 2, 4))
    table.do("start_session", title=hero)
    table.do("roll", "p2", expression="4d6kh3 + 1d4 + 1d8 + 1d12 + 1d20 + 1d100")
    table.do("start_combat", characters=["kael", "maelle", "brute"], faces=[10, 5, 1])
    attack = {"character": "kael", "target": "brute", "weapon": "sabre", "faces": [8]}
    hit = table.do("wasteland.attack", "p1", **attack)["seq"]
    table.do("resolve", "p1", roll=hit, faces=[5])
    table.do("wound", character="kael", amount=6, note=said)
    dispute = table.do("contest", "p2", entry=hit, reason=said)["seq"]
    check = {"character": "kael", "stat": "clairvoyance", "difficulty": 12}
    table.do("call", command={"type": "wasteland.check", **check})
    table.do("roll", expression="1d20", visibility="secret")
    table.do("wasteland.check", "p1", **check, faces=[4])
    return hit, dispute
