"""The campaign, its members and its keys. Tokens travel beside these commands, never in them."""

from typing import Any, ClassVar, Literal

from rollbook.campaign.command import Command, Who
from rollbook.campaign.commands.sessions import set_options
from rollbook.campaign.fields import MemberId, Name
from rollbook.campaign.reasons import GM_ONLY, TOO_MANY
from rollbook.campaign.state import OPERATOR, Member, Role
from rollbook.campaign.table import Table
from rollbook.language import Phrase
from rollbook.refusal import Reason

MOST_MEMBERS = 2_000  # those who left count too: the ledger keeps their names

LAST_GM = Reason(
    409,
    "last_gm",
    "a campaign cannot lose its last GM",
    "une campagne ne peut perdre son dernier MJ",
)
OUT_OF_PLACE = Reason(
    409,
    "out_of_place",
    "{type} cannot stand at this point of a ledger",
    "{type} ne peut pas figurer à cet endroit d’un registre",
)


class _Keeping(Command):
    who: ClassVar[Who] = "gm"
    is_play = False


class CreateCampaign(_Keeping):
    label = Phrase("New campaign", "Nouvelle campagne")
    says = Phrase("{author} opens the campaign “{name}”", "{author} ouvre la campagne « {name} »")

    type: Literal["create_campaign"]
    name: Name
    system: str
    options: dict[str, Any]
    member_name: Name
    public_key: str

    def decide(self, table: Table) -> None:
        if table.seq != 1:
            raise OUT_OF_PLACE(type=self.type)
        table.announce("campaign_created", name=self.name, system=self.system)
        table.announce("key_changed", before=None, after=self.public_key)
        set_options(table, self.options)
        _join(table, table.author.id, "gm")


class AddMember(_Keeping):
    label = Phrase("New member", "Nouveau membre")
    says = Phrase("{member} joins the table as {role}", "{member} rejoint la table ({role})")

    type: Literal["add_member"]
    member: MemberId
    role: Role
    member_name: Name
    invited: bool = False

    def decide(self, table: Table) -> None:
        if self.member in table.campaign.members:
            raise OUT_OF_PLACE(type=self.type)
        if len(table.campaign.members) >= MOST_MEMBERS:
            raise TOO_MANY(most=MOST_MEMBERS, what=Phrase("members", "membres"))
        _join(table, self.member, self.role, invited=self.invited)


class ReplaceToken(_Keeping):
    label = Phrase("New token", "Nouveau jeton")
    says = Phrase("{member} gets a new token", "{member} reçoit un nouveau jeton")
    who = "anyone"

    type: Literal["replace_token"]
    member: MemberId
    invited: bool = False

    def decide(self, table: Table) -> None:
        if not table.is_gm and self.member != table.author.id:
            raise GM_ONLY(what=Phrase("another member's token", "le jeton d’un autre membre"))
        table.announce(
            "token_replaced", member=table.campaign.member(self.member).id, invited=self.invited
        )


class RemoveMember(_Keeping):
    label = Phrase("Remove a member", "Retirer un membre")
    says = Phrase("{member} leaves the table", "{member} quitte la table")

    type: Literal["remove_member"]
    member: MemberId

    def decide(self, table: Table) -> None:
        leaving = table.campaign.member(self.member)
        if not any(m.role == "gm" and m is not leaving for m in _present(table)):
            raise LAST_GM()
        table.announce("member_left", member=leaving.id)


class Reseal(_Keeping):
    label = Phrase("Reseal", "Resceller")
    says = Phrase(
        "Every member's dice secret is replaced", "Le secret de dés de chaque membre est remplacé"
    )

    type: Literal["reseal"]

    def decide(self, table: Table) -> None:
        _reseal(table)


class Import(_Keeping):
    label = Phrase("Import", "Import")
    says = Phrase(
        "The ledger moves to another database, with a new signing key and new dice secrets",
        "Le registre change de base de données, avec une nouvelle clé et de nouveaux "
        "secrets de dés",
    )

    type: Literal["import"]
    member: MemberId
    public_key: str

    def decide(self, table: Table) -> None:
        table.announce("key_changed", before=table.campaign.public_key, after=self.public_key)
        table.announce("token_replaced", member=table.campaign.member(self.member).id)
        _reseal(table)


def _join(table: Table, id: str, role: Role, **fields: bool) -> None:
    table.announce("member_joined", member=id, role=role, **fields)
    table.sealing.append(id)


def _reseal(table: Table) -> None:
    if table.author is not OPERATOR:
        raise OUT_OF_PLACE(type=table.command.type)
    table.announce("resealed")
    table.sealing += [member.id for member in _present(table)]


def _present(table: Table) -> list[Member]:
    return [member for member in table.campaign.members.values() if not member.removed]
