"""Store a verified export under a new seed: all of it, or nothing."""

import os
from collections.abc import Callable

from rollbook.campaign.state import OPERATOR, Campaign
from rollbook.exports.verifying import Verified
from rollbook.ledger.head import Head
from rollbook.ledger.keeping import draft_alone, first_gm, keepers_request, new_token
from rollbook.ledger.ledger import Ledger
from rollbook.projections.book import PAGE
from rollbook.projections.index import Postings, follow
from rollbook.projections.verify import Unsound
from rollbook.proofs.keys import SEED_BYTES, Keys
from rollbook.store.database import Batch, Conflict


async def import_ledger(
    ledger: Ledger, export: Verified, progress: Callable[[int, int], None]
) -> str:
    """Returns the GM's new token. The other members keep theirs."""
    id, last = export.campaign.id, export.campaign.seq
    if export.first_incomplete:
        raise Unsound(
            f"line {export.first_incomplete}: parts of this entry are sealed or left out, "
            "and only a GM's whole export can be imported"
        )
    seed, token, campaign = os.urandom(SEED_BYTES), new_token(), Campaign(id)
    rules = ledger.shelf.get(export.campaign.system)
    postings: Postings = {}
    try:
        with ledger.database.transaction() as transaction:
            transaction.add(Batch(seeds=[(id, seed)]))
            for after in range(0, last, PAGE):
                entries = export.entries.entries(after, min(last, after + PAGE))
                checkpoints = [
                    made for each in entries if (made := follow(campaign, postings, each))
                ]
                transaction.add(Batch(entries, checkpoints))
                progress(campaign.seq, last)
            head = Head(campaign, entries[-1].hash, postings, Keys(seed))
            command = {
                "type": "import",
                "member": first_gm(campaign),
                "public_key": head.keys.public_key,
            }
            request = keepers_request(rules, OPERATOR, command, token)
            transaction.add(draft_alone(head, rules, request).batch)
    except Conflict:
        raise Unsound(f"campaign {id} is already in this database") from None
    return token
