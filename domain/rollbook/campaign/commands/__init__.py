"""The commands that every rule system has."""

from rollbook.campaign.command import Command
from rollbook.campaign.commands import (
    calls,
    characters,
    clock,
    combat,
    disputes,
    members,
    points,
    rolls,
    sessions,
)

CORE_COMMANDS: tuple[type[Command], ...] = (
    characters.CreateCharacter,
    characters.UpdateCharacter,
    characters.SetCondition,
    rolls.PlainRoll,
    rolls.Resolve,
    rolls.Reveal,
    points.Spend,
    points.Gain,
    points.Wound,
    points.Heal,
    clock.Rest,
    clock.PassTime,
    sessions.StartSession,
    sessions.EndSession,
    sessions.SetOptions,
    sessions.Note,
    combat.StartCombat,
    combat.JoinCombat,
    combat.LeaveCombat,
    combat.NextTurn,
    combat.EndCombat,
    calls.CallRoll,
    calls.Throw,
    disputes.Contest,
    disputes.Withdraw,
    disputes.Ruling,
    disputes.Retract,
    disputes.Correct,
)

# Written by the server for its own routes and tools, never taken from /commands.
KEEPER_COMMANDS: tuple[type[Command], ...] = (
    members.CreateCampaign,
    members.AddMember,
    members.ReplaceToken,
    members.RemoveMember,
    members.Reseal,
    members.Import,
)
