"""The two derived tables: a snapshot after each block of entries, and the block's tags.

Both are written with the entry that completes a block, so they never lag behind it. The entries
since then are few enough to fold again, and their tags stay in memory.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rollbook.campaign.entry import Entry, cited_by
from rollbook.campaign.fold import fold
from rollbook.campaign.memory import FATE_EVENTS
from rollbook.campaign.state import Campaign

BLOCK = 128

# For each tag, one bit for each entry of the block.
Postings = dict[str, int]


class Checkpoint(NamedTuple):
    campaign: Campaign
    postings: Postings


def block_of(seq: int) -> int:
    return (seq - 1) // BLOCK


def seqs_in(block: int, bits: int) -> Iterator[int]:
    while bits:
        lowest = bits & -bits
        yield block * BLOCK + lowest.bit_length()
        bits ^= lowest


def line_tag(character: str, section: str, name: str) -> str:
    """Marks the entries that set one line of a sheet."""
    return f"line:{character}:{section}:{name}"


def tags_of(entry: Entry) -> list[str]:
    tags = []
    if session := entry.parts["public"]["session"]:
        tags.append(f"session:{session}")
    if body := entry.body:
        tags.append("type:" + body["command"]["type"])
        if "request" in body:
            tags.append("key:" + body["request"]["key"])
    for part in entry.parts.values():
        if "cast" in part:
            tags += ["character:" + id for id in part["cast"]]
    for event in entry.events:
        type = event["type"]
        if "pool" in event:
            tags.append(line_tag(event["character"], "pools", event["pool"]))
        elif type == "effect_changed":
            tags.append(line_tag(event["character"], "effects", event["effect"]))
        elif type == "character_updated" and "name" in event:
            tags.append(line_tag(event["character"], event["section"], event["name"]))
        elif type in ("character_created", "character_shown"):
            tags.append("sheet:" + event["character"])
        elif "entry" in event and event["entry"] != entry.seq:
            tags.append(f"about:{event['entry']}")
            if type in FATE_EVENTS:
                tags.append(f"fate:{event['entry']}")
            if type == "revealed":
                tags.append(f"revealed:{event['entry']}")
            elif type == "thrown":
                tags.append("type:" + event["command"]["type"])
    return tags


def citing_tags(entry: Entry) -> list[str]:
    """The only ones that rules ever ask for."""
    return [f"about:{seq}" for seq in cited_by(entry)]


def post(
    postings: Postings,
    entry: Entry,
    after: Campaign,
    tags: Callable[[Entry], list[str]] = tags_of,
) -> Checkpoint | None:
    """Add an entry's tags. If that completes a block, hand it over and start the next."""
    bit = 1 << (entry.seq - 1) % BLOCK
    for tag in tags(entry):
        postings[tag] = postings.get(tag, 0) | bit
    if entry.seq % BLOCK:
        return None
    checkpoint = Checkpoint(after.fork(), postings.copy())
    postings.clear()
    return checkpoint


def follow(campaign: Campaign, postings: Postings, entry: Entry) -> Checkpoint | None:
    fold(campaign, entry)
    return post(postings, entry, campaign)
