"""The refusals that several commands and rule systems share."""

from collections.abc import Collection

from rollbook.language import Phrase
from rollbook.names import nearest
from rollbook.refusal import Reason, Refusal

GM_ONLY = Reason(403, "gm_only", "{what} is for the GM alone", "{what} : réservé au MJ")
READS_ONLY = Reason(
    403,
    "reads_only",
    "spectators only read, and so does a bot unless Rollbook-Member names a player",
    "un spectateur ne fait que lire, de même qu’un bot si Rollbook-Member ne nomme aucun joueur",
)
NOT_YOUR_CHARACTER = Reason(
    403, "not_your_character", "{name} is not your character", "{name} n’est pas votre personnage"
)
UNKNOWN_CHARACTER = Reason(
    404, "unknown_character", "there is no character “{id}”", "il n’y a pas de personnage « {id} »"
)
UNKNOWN_ENTRY = Reason(
    404, "unknown_entry", "there is no entry {seq} to read", "il n’y a pas d’entrée {seq} à lire"
)
UNKNOWN_MEMBER = Reason(
    404, "unknown_member", "there is no member “{id}”", "il n’y a pas de membre « {id} »"
)
ARCHIVED = Reason(409, "archived", "{name} is archived", "{name} : sa fiche est archivée")
OUT_OF_ACTION = Reason(
    409, "out_of_action", "{name} cannot act: {condition}", "{name} ne peut pas agir : {condition}"
)
NOT_ENOUGH = Reason(
    409,
    "not_enough_points",
    "needs {needs} {pool}, has {has}",
    "il faut {needs} en {pool}, il en reste {has}",
)
DEAD = Reason(
    409,
    "dead",
    "{name} is dead and cannot be healed",
    "{name} n’est plus en vie : aucun soin possible",
)
NOT_A_ROLL = Reason(
    409,
    "not_a_roll",
    "entry {seq} is not a roll that still stands",
    "l’entrée {seq} n’est pas un jet encore valable",
)
ROLL_CLOSED = Reason(
    409,
    "roll_closed",
    "roll {seq} is closed: it was resolved, its character rolled again, or the session changed",
    "le jet {seq} est clos : il a été résolu, son personnage a relancé, ou la séance a changé",
)
TOO_MANY = Reason(
    409,
    "too_many",
    "a campaign holds at most {most} {what}",
    "une campagne compte au plus {most} {what}",
)
INVALID = Reason(422, "invalid_field", "{field}: {problem}", "{field} : {problem}")
GIVEN_TWICE = Phrase("is given twice", "figure deux fois")
NOT_WHOLE = Phrase("must be a whole number", "doit être un nombre entier")

_UNKNOWN = {
    kind: Reason(
        422,
        f"unknown_{kind}",
        f"unknown {kind} “{{name}}”{{hint}}",
        f"{french} : « {{name}} »{{hint}}",
    )
    for kind, french in {
        "stat": "caractéristique inconnue",
        "skill": "compétence inconnue",
        "weapon": "arme inconnue",
        "pool": "réserve inconnue",
        "rest": "type de repos inconnu",
        "command": "commande inconnue",
        "system": "système inconnu",
        "field": "champ inconnu",
    }.items()
}
_NEAREST = Phrase("; the nearest is “{name}”", " ; le nom le plus proche est « {name} »")


def unknown(kind: str, name: str, known: Collection[str]) -> Refusal:
    close = nearest(name[:100], known)
    return _UNKNOWN[kind](name=name[:100], hint=_NEAREST.fill(name=close) if close else "")
