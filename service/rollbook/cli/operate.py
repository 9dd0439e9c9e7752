"""Commands for whoever runs the server."""

from typing import Annotated

import typer

from rollbook.cli.opening import DatabaseOption, opened
from rollbook.cli.terminal import FAILED, fail, progress_bar

app = typer.Typer()
PANEL = "Run a server"


@app.command(rich_help_panel=PANEL)
def rebuild(database: DatabaseOption = None) -> None:
    """Drop every derived table, and make it again from the entries."""
    from rollbook.ledger.rebuild import rebuild

    with opened(database) as (ledger, _), progress_bar("Rebuilding") as update:
        campaigns, entries = rebuild(ledger.database, update)
    print(f"Rebuilt {campaigns} campaign(s) from {entries} entries.")


@app.command(rich_help_panel=PANEL)
def token(
    campaign: Annotated[str, typer.Argument(help="The campaign's id.")],
    member: Annotated[
        str | None, typer.Option(help="A member's id. Default: the first GM.")
    ] = None,
    database: DatabaseOption = None,
) -> None:
    """Print a new token for a GM who lost theirs. The old one stops working."""
    from rollbook.ledger.keeping import replace_gm_token

    with opened(database) as (ledger, loop):
        if campaign not in ledger.database.heads():
            fail(f"there is no campaign {campaign} in this database", FAILED)
        print(loop.run(replace_gm_token(ledger, campaign, member)))


@app.command(rich_help_panel=PANEL)
def reseal(database: DatabaseOption = None) -> None:
    """Give every member a new dice secret. Due after restoring a backup."""
    from rollbook.ledger.keeping import as_operator

    with opened(database) as (ledger, loop), progress_bar("Resealing") as update:
        campaigns = ledger.database.heads()
        for done, id in enumerate(campaigns, 1):
            loop.run(as_operator(ledger, id, {"type": "reseal"}))
            update(done, len(campaigns))
    print(f"Resealed {len(campaigns)} campaign(s).")
