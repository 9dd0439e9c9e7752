"""The `rollbook` command. Each command imports only what it needs, so that it starts quickly."""

import typer

from rollbook.cli import joining, operate, play, proofs, reading, serve

app = typer.Typer(
    help="An event-sourced ledger for tabletop role-playing campaigns.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, tokens among them
)
for commands in (joining, play, reading, proofs, serve, operate):
    app.add_typer(commands.app)


def main() -> None:
    app(prog_name="rollbook")
