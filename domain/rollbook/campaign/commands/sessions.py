"""Sessions, options and notes."""

from typing import Any, Literal

from rollbook.campaign.command import Command
from rollbook.campaign.commands.characters import refit
from rollbook.campaign.fields import Name, Seq, Statement, validated
from rollbook.campaign.fitting import SheetFields
from rollbook.campaign.table import Table
from rollbook.language import Phrase
from rollbook.refusal import Reason

SESSION_RUNNING = Reason(
    409,
    "session_running",
    "session {session} is still running: end it first",
    "la séance {session} est en cours : terminez-la d’abord",
)
NO_SESSION = Reason(409, "no_session", "no session is running", "aucune séance n’est en cours")


class StartSession(Command):
    """Start the next session. It closes every open roll."""

    label = Phrase("Start a session", "Ouvrir une séance")
    says = Phrase("Session {session} begins", "Début de la séance {session}")
    example = {"title": "The derelict"}
    who = "gm"
    is_play = False

    type: Literal["start_session"]
    title: Name | None = None

    def decide(self, table: Table) -> None:
        if table.campaign.session:
            raise SESSION_RUNNING(session=table.campaign.session)
        table.announce("session_started", session=table.campaign.sessions + 1)


class EndSession(Command):
    """End the running session. It closes every open roll."""

    label = Phrase("End the session", "Clore la séance")
    says = Phrase("Session {session} ends", "Fin de la séance {session}")
    who = "gm"
    is_play = False

    type: Literal["end_session"]
    title: Name | None = None

    def decide(self, table: Table) -> None:
        if not table.campaign.session:
            raise NO_SESSION()
        table.announce("session_ended", session=table.campaign.session)


class SetOptions(Command):
    """Change options, from this entry on. null gives an option its default back."""

    label = Phrase("Options", "Options")
    says = Phrase("{author} changes the options", "{author} modifie les options")
    example = {"options": {"physical_dice": "everyone"}}
    who = "gm"

    type: Literal["set_options"]
    options: dict[str, Any]

    def decide(self, table: Table) -> None:
        set_options(table, self.options)
        for who in table.everyone():
            refit(who, who.sheet, SheetFields())


def set_options(table: Table, options: dict[str, Any]) -> None:
    model, before = table.system.options, table.options
    merged = {
        name: value
        for name, value in (before | options).items()
        if value is not None or name not in model.model_fields
    }
    after = validated(model, merged, "options").model_dump()
    table.announce("options_changed", before=before, after=after)


class Note(Command):
    """Say something. With `about` it is a statement on that entry or dispute."""

    label = Phrase("Note", "Note")
    says = Phrase("{author}", "{author}")
    example = {"text": "The airlock hisses open."}
    who = "member"

    type: Literal["note"]
    text: Statement
    about: Seq | None = None

    def decide(self, table: Table) -> None:
        if self.about is None:
            table.tell("noted")
        else:
            table.fix_audience(table.read(self.about)[1])
            table.tell("noted", entry=self.about)

    @classmethod
    def sentence(cls, command: dict[str, Any]) -> Phrase:
        about = Phrase("{author}, about #{about}", "{author}, à propos du n° {about}")
        return about if command.get("about") else cls.says
