"""A Wasteland table: Kael, who is p1's, and the GM's brute."""

from tests.support.game import Game

# Health 23, psyche 19, defence 12. Bases: melee 8, ranged 6, adresse + survie 6.
KAEL = {
    "owner": "p1",
    "stats": {"adresse": 4, "puissance": 5, "clairvoyance": 3, "presence": 3, "trempe": 4},
    "skills": {"melee": 3, "arme_a_distance": 2, "survie": 2},
    "weapons": {
        "epee": {"damage": "1d8+2"},
        "arc": {"damage": "1d6+1", "ranged": True},
        "poing": {"damage": "1d4+25", "non_lethal": True},
    },
    "pools": {"bonne_aventure": 9, "eclat": 3},
}
# Health 25, defence 11, armour 2. Melee base 8.
BRUTE = {
    "stats": {**KAEL["stats"], "adresse": 2, "puissance": 6, "armour": 2},
    "skills": {"melee": 2},
    "weapons": {"masse": {"damage": "1d6"}},
}
SURVIE = {"character": "kael", "stat": "adresse", "skill": "survie"}
SWORD = {"character": "kael", "target": "brute", "weapon": "epee"}
MACE = {"character": "brute", "target": "kael", "weapon": "masse"}


class Wastes(Game):
    def __init__(self, **options):
        super().__init__("wasteland", **options)
        self.create("kael", **KAEL)
        self.create("brute", **BRUTE)

    def check(self, face, difficulty=10, **fields):
        fields = SURVIE | fields
        return self.do("wasteland.check", difficulty=difficulty, faces=[face], **fields)

    def attack(self, face, **fields):
        return self.do("wasteland.attack", faces=[face], **SWORD | fields)

    def hit(self, face, damage=(), **fields):
        """Attack, then resolve."""
        return self.do("resolve", roll=self.attack(face, **fields)["seq"], faces=list(damage))

    def fight(self):
        """Kael acts first."""
        self.do("start_combat", characters=["kael", "brute"], faces=[9, 1])

    def wound(self, amount, pool="health", character="kael"):
        return self.do("wound", character=character, amount=amount, pool=pool)["seq"]

    def wait(self, minutes):
        self.do("pass_time", minutes=minutes)

    def effects(self, id="kael"):
        return [effect["type"] for effect in self.sheet(id)["effects"]]


def grade(entry):
    return entry["roll"]["total"], entry["roll"]["outcome"]
