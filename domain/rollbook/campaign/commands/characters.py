"""Making and editing characters."""

from typing import Literal

from msgspec.structs import replace

from rollbook.campaign.character import Character
from rollbook.campaign.command import Command
from rollbook.campaign.difference import rewrite_sheet, show_if_unhidden
from rollbook.campaign.fields import CharacterId, Key, MemberId, Name, NewId
from rollbook.campaign.fitting import MOST_LINES, SheetFields, fit
from rollbook.campaign.reasons import GM_ONLY, INVALID, TOO_MANY
from rollbook.campaign.sheet import Sheet
from rollbook.campaign.table import Table
from rollbook.language import Phrase
from rollbook.refusal import Reason

MOST_CHARACTERS = 2_000

ID_TAKEN = Reason(
    409, "id_taken", "the id “{id}” is already taken", "l’identifiant « {id} » est déjà pris"
)
CANNOT_OWN = Reason(
    409,
    "cannot_own",
    "only a player or a GM can own a character, not a {role}",
    "seul un joueur ou un MJ peut avoir un personnage, et non un {role}",
)


class CreateCharacter(SheetFields, Command):
    """Add a character. A player may make their own; `copy_from` starts from another sheet."""

    label = Phrase("New character", "Nouveau personnage")
    says = Phrase("{character} joins the story", "{character} entre dans l’histoire")
    example = {"id": "mira", "name": "Mira", "stats": {"force": 3}, "pools": {"health": 20}}

    type: Literal["create_character"]
    id: NewId
    name: Name
    owner: MemberId | None = None
    hidden: bool | None = None
    copy_from: CharacterId | None = None

    def decide(self, table: Table) -> None:
        if not table.is_gm and (self.hidden or self.owner not in (None, table.author.id)):
            raise GM_ONLY(what="hidden" if self.hidden else "owner")
        base = Sheet(self.id, self.name)
        if self.copy_from is not None:
            model = table.actor(self.copy_from, owner_only=False, archived=True).sheet
            base = replace(model, conditions={}, effects={}, archived=False)
        owner = self.owner or (None if table.author.role == "gm" else table.author.id)
        _check_owner(table, owner)
        hidden = base.hidden if self.hidden is None else self.hidden
        base = replace(base, id=self.id, name=self.name, owner=owner, hidden=hidden)
        sheet = fit(table.system, table.options, base, self, is_new=True)
        if self.id in table.campaign.characters:
            raise ID_TAKEN(id=self.id)
        if len(table.campaign.characters) >= MOST_CHARACTERS:
            raise TOO_MANY(most=MOST_CHARACTERS, what=Phrase("characters", "personnages"))
        if hidden:
            table.hide()
        rewrite_sheet(table, self.id, sheet)
        for name in sorted(sheet.pools):
            Character(table, self.id).follow_pool(name, None)


class UpdateCharacter(SheetFields, Command):
    """Edit a sheet. What is given merges into it, and null deletes."""

    label = Phrase("Edit the sheet", "Modifier la fiche")
    says = Phrase(
        "{author} edits the sheet of {character}", "{author} modifie la fiche de {character}"
    )
    example = {"character": "ana", "skills": {"pilotage": 10}}
    who = "gm"

    type: Literal["update_character"]
    character: CharacterId
    name: Name | None = None
    owner: MemberId | None = None
    hidden: bool | None = None
    archived: bool | None = None

    def decide(self, table: Table) -> None:
        who = table.actor(self.character, archived=True)
        old, given = who.sheet, self.model_fields_set
        if "name" in given and self.name is None:
            raise INVALID(field="name", problem=Phrase("cannot be deleted", "est obligatoire"))
        _check_owner(table, self.owner)
        sheet = replace(
            old,
            name=self.name or old.name,
            owner=self.owner if "owner" in given else old.owner,
            hidden=bool(self.hidden) if "hidden" in given else old.hidden,
            archived=bool(self.archived) if "archived" in given else old.archived,
        )
        if sheet.hidden:
            table.hide()
        refit(who, sheet, self)
        show_if_unhidden(table, who.id, sheet.hidden)


class SetCondition(Command):
    """Put a condition on a character, or take it off."""

    label = Phrase("Condition", "État")
    says = Phrase(
        "{author} sets a condition for {character}", "{author} change l’état de {character}"
    )
    example = {"character": "ana", "condition": "poisoned", "present": True}
    who = "gm"

    type: Literal["set_condition"]
    character: CharacterId
    condition: Key
    present: bool

    def decide(self, table: Table) -> None:
        who = table.actor(self.character)
        is_added = self.present and not who.has(self.condition)
        if is_added and len(who.sheet.conditions) >= MOST_LINES:
            raise TOO_MANY(most=MOST_LINES, what=Phrase("conditions a sheet", "états par fiche"))
        table.system.condition_set(who, self.condition, self.present)


def refit(who: Character, sheet: Sheet, given: SheetFields) -> None:
    """Bring a sheet in line with what was given and with the options, and follow its pools."""
    table, before = who.table, who.sheet.pools
    rewrite_sheet(table, who.id, fit(table.system, table.options, sheet, given))
    for name, pool in sorted(who.sheet.pools.items()):
        if pool != before.get(name):
            who.follow_pool(name, before.get(name))


def _check_owner(table: Table, owner: str | None) -> None:
    if owner is None:
        return
    member = table.campaign.member(owner)
    if member.role not in ("gm", "player"):
        raise CANNOT_OWN(role=table.rules.word(member.role))
