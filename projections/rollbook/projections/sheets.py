"""Character sheets, now and as they stood after any entry."""

from msgspec import to_builtins

from rollbook.campaign.entry import Json
from rollbook.campaign.reasons import UNKNOWN_CHARACTER
from rollbook.campaign.roll import Roll
from rollbook.campaign.sheet import Sheet
from rollbook.campaign.state import Campaign
from rollbook.language import Phrase
from rollbook.projections.paging import Page, listing
from rollbook.projections.reader import Reader
from rollbook.projections.shown import grade_of
from rollbook.projections.voice import Voice

_PENDING = {
    "open_roll": Phrase("Roll #{seq} is open to spends", "Le jet n° {seq} est ouvert aux dépenses"),
    "attack": Phrase("Attack #{seq} waits to be resolved", "L’attaque n° {seq} reste à résoudre"),
    "held": Phrase("Roll #{seq} waits for the GM", "Le jet n° {seq} attend le MJ"),
    "proposal": Phrase("Roll #{seq} awaits {what}", "Le jet n° {seq} attend {what}"),
    "call": Phrase("Called in #{seq}: {command}", "Jet demandé au n° {seq} : {command}"),
}


def list_sheets(
    reader: Reader, at: int | None, after: str | None, page: Page, archived: bool
) -> Json:
    campaign = reader.campaign if at is None else reader.state_at(at)
    ids = sorted(campaign.characters, reverse=page.descending)
    if after is not None:
        ids = [id for id in ids if (id < after if page.descending else id > after)]
    sheets = (campaign.characters[id] for id in ids)
    taken, more = page.take(each for each in sheets if archived or not each.archived)
    items = [show_sheet(sheet, campaign, reader.voice) for sheet in taken]
    return listing(items, taken[-1].id if more else None)


def get_sheet(reader: Reader, id: str, at: int | None) -> Json:
    campaign = reader.campaign if at is None else reader.state_at(at)
    if id not in campaign.characters:
        raise UNKNOWN_CHARACTER(id=id)
    return show_sheet(campaign.characters[id], campaign, reader.voice)


def sheets_of(ids: set[str], campaign: Campaign, voice: Voice) -> dict[str, Json]:
    known = sorted(ids & campaign.characters.keys())
    return {id: show_sheet(campaign.characters[id], campaign, voice) for id in known}


def show_sheet(sheet: Sheet, campaign: Campaign, voice: Voice) -> Json:
    """`campaign` is already as the viewer sees it."""
    pools = {
        name: {"value": pool.value, "max": pool.max}
        | ({"recover": pool.recover} if pool.recover else {})
        for name, pool in sheet.pools.items()
    }
    effects = voice.rules.system.effects(sheet, campaign.minute, campaign.options)
    effects += [
        {"type": "owed", "condition": name, "count": count}
        for name, count in sorted(sheet.conditions.items())
        if count > 1
    ]
    return {
        "id": sheet.id,
        "name": sheet.name,
        "owner": sheet.owner,
        "hidden": sheet.hidden,
        "archived": sheet.archived,
        "stats": sheet.stats,
        "skills": sheet.skills,
        "weapons": sheet.weapons,
        "pools": pools,
        "conditions": sorted(sheet.conditions),
        "effects": [effect | {"text": voice.effect(effect, campaign.names)} for effect in effects],
        "pending": _pending(sheet, campaign, voice),
    }


def _pending(sheet: Sheet, campaign: Campaign, voice: Voice) -> list[Json]:
    items = [
        {"type": type, "roll": seq, "target": roll.target, **grade_of(to_builtins(roll))}
        | {"text": voice.say(_PENDING[type], seq=seq, what=voice.word(f"awaits.{roll.awaits}"))}
        for seq, roll in sorted(campaign.rolls.items())
        if roll.character == sheet.id
        for type in _waits_as(roll, campaign)
    ]
    for seq, call in sorted(campaign.calls.items()):
        if call.character == sheet.id:
            said = voice.called(call.command, campaign.names)
            text = voice.say(_PENDING["call"], seq=seq, command=said)
            items.append({"type": "call", "call": seq, "thrower": call.thrower, "text": text})
    return items


def _waits_as(roll: Roll, campaign: Campaign) -> list[str]:
    ways = {
        "open_roll": campaign.open.get(roll.character or "") == roll.seq,
        "attack": roll.is_unresolved_hit,
        "held": roll.held,
        "proposal": roll.awaits is not None,
    }
    return [type for type, applies in ways.items() if applies]
