"""The game's own words."""

from rollbook.rules import Phrase

WORDS = {
    "physique": Phrase("Physique", "Physique"),
    "agilite": Phrase("Agility", "Agilité"),
    "intelligence": Phrase("Intelligence", "Intelligence"),
    "chance": Phrase("Chance", "Chance"),
    "raison": Phrase("Sanity", "Raison"),
    "peur": Phrase("Fear", "Peur"),
    "corps": Phrase("Body", "Corps"),
    "stress": Phrase("Stress", "Stress"),
    "wounds": Phrase("Wounds", "Blessures"),
    "panic": Phrase("panic", "panique"),
    "panic_due": Phrase("panic check owed", "jet de panique à faire"),
    "panicked": Phrase("panicked", "en proie à la panique"),
    "stress_floor": Phrase("lowest stress", "stress minimal"),
    "to": Phrase("outcome wanted", "résultat visé"),
}
