"""In plain words: what an audit proves about an entry, and what it cannot."""

from rollbook.campaign.entry import Entry, Json
from rollbook.language import Phrase
from rollbook.projections.voice import Voice

DICE = {
    "two_party": Phrase(
        "Each face follows from the sealed secret and the roller's nonce.",
        "Chaque face découle du secret scellé et de l’aléa fourni par l’auteur du jet.",
    ),
    "server": Phrase(
        "Each face follows from the sealed secret. No nonce was sent.",
        "Chaque face découle du secret scellé. Aucun aléa n’a été fourni.",
    ),
    "physical": Phrase(
        "The faces are those that were typed in, and each is possible.",
        "Les faces sont celles qui ont été saisies, et chacune est possible.",
    ),
    "none": Phrase("It draws no dice.", "Elle ne lance aucun dé."),
}

_IN_PLACE = Phrase(
    "It cannot be changed or moved without contradicting every receipt given from here on.",
    "On ne peut ni la modifier ni la déplacer sans contredire tous les reçus remis depuis.",
)
_BY_THE_RULES = Phrase(
    "Its result is what the rules give.", "Son résultat est bien celui que donnent les règles."
)
_NOBODY_PICKED = Phrase(
    "Neither the server nor the roller could pick the dice alone, if the nonce is "
    "the roller's own.",
    "Ni le serveur ni l’auteur du jet ne pouvait choisir seul les dés, pourvu que "
    "l’aléa vienne bien de cet auteur.",
)
_DICE_FIXED = Phrase(
    "The dice were fixed before the roll was asked for.",
    "Les dés étaient fixés avant que le jet soit demandé.",
)
_TERMS_FIXED = Phrase(
    "The GM fixed the terms before any die, and it could be thrown only once.",
    "Le MJ a fixé d’avance les conditions du jet, qui ne pouvait être lancé qu’une fois.",
)
_DOUBTS = {
    "two_party": Phrase(
        "A roller who runs the server, or is its ally, could have known the secret and "
        "picked a nonce.",
        "Qui gère le serveur, ou s’entend avec lui, pouvait connaître le secret et "
        "choisir son aléa.",
    ),
    "server": Phrase(
        "With no nonce, the server alone chose these dice, and knew them in advance.",
        "Sans aléa, le serveur a choisi seul ces dés, et les connaissait d’avance.",
    ),
    "physical": Phrase(
        "Nothing proves what physical dice really showed.",
        "Rien ne prouve ce que des dés physiques ont vraiment indiqué.",
    ),
}
_SEALED_PARTS = Phrase(
    "What is sealed from you could not be checked.",
    "Ce qui vous est caché n’a pas pu être vérifié.",
)
_ALWAYS = (
    Phrase(
        "Who sent it, and when, is the server's word.",
        "Son auteur et son heure reposent sur la parole du serveur.",
    ),
    Phrase(
        "The server made this audit. To trust no one, run `rollbook verify` on an "
        "export, with your receipts.",
        "Cet audit vient du serveur. Pour ne vous fier à personne, lancez `rollbook "
        "verify` sur un export, avec vos reçus.",
    ),
)


def assurances(entry: Entry, statuses: dict[str, str], voice: Voice) -> Json:
    passed = {name for name, status in statuses.items() if status == "passed"}
    source = (entry.body or {}).get("source", "")
    dice_hold = {"chain", "seals", "dice"} <= passed
    claims = (
        (_IN_PLACE, "chain" in passed),
        (_NOBODY_PICKED, dice_hold and source == "two_party"),
        (_DICE_FIXED, dice_hold and source == "server"),
        (_BY_THE_RULES, "rules" in passed),
        (_TERMS_FIXED, "rules" in passed and entry.type == "throw"),
    )
    doubts = [_DOUBTS[source]] if source in _DOUBTS else []
    doubts += [_SEALED_PARTS] if "sealed" in statuses.values() else []
    return {
        "proved": [voice.say(claim) for claim, holds in claims if holds],
        "not_proved": [voice.say(doubt) for doubt in (*doubts, *_ALWAYS)],
    }
