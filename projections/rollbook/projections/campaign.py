"""The campaign at a glance, and the caller's own place in it."""

from rollbook.campaign.entry import Json
from rollbook.campaign.state import Member
from rollbook.projections.reader import Reader


def show_campaign(reader: Reader) -> Json:
    campaign, combat = reader.campaign, reader.campaign.combat
    members = [show_member(member) for member in campaign.members.values()]
    return {
        "id": campaign.id,
        "name": campaign.name,
        "system": campaign.system,
        "options": campaign.options,
        "seq": campaign.seq,
        "session": campaign.session,
        "minute": campaign.minute,
        "combat": combat and {"order": combat.order, "turn": combat.turn, "round": combat.round},
        "members": [member for member in members if not member["removed"]],
        "former_members": [member for member in members if member["removed"]],
        "cast": campaign.names,
        "public_key": campaign.public_key,
    }


def show_member(member: Member) -> Json:
    return {name: getattr(member, name) for name in ("id", "name", "role", "invited", "removed")}


def show_me(reader: Reader, member: Member) -> Json:
    campaign = reader.campaign
    owned = sorted(id for id, sheet in campaign.characters.items() if sheet.owner == member.id)
    return show_member(member) | {"characters": owned, "seal": campaign.seals[member.id].hash}
