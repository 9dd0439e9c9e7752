"""All that a rule system needs. This module is public: see docs/writing-a-system.md."""

from rollbook.campaign.character import Character
from rollbook.campaign.command import Chances, CheckCommand, Command, DiceCommand, RollCommand
from rollbook.campaign.fields import (
    Amount,
    CharacterId,
    Expression,
    Fields,
    Key,
    Number,
    Points,
    PoolName,
    Seq,
    SkillName,
    Statement,
    StatName,
    WeaponName,
)
from rollbook.campaign.limits import DAY, HOUR, Limit, reset_limits, used_limits
from rollbook.campaign.reasons import DEAD, GM_ONLY, INVALID, unknown
from rollbook.campaign.recovery import Recovery
from rollbook.campaign.roll import (
    OUTCOMES,
    Outcome,
    Roll,
    Term,
    by_margin,
    given,
    modifier,
    total_of,
)
from rollbook.campaign.rolling import edge
from rollbook.campaign.sheet import MOST_POINTS, Pool, Sheet
from rollbook.campaign.system import Options, Play, RuleSystem, Settings, Weapon
from rollbook.campaign.table import Table
from rollbook.dice.formula import Formula
from rollbook.dice.notation import parse as parse_formula
from rollbook.dice.rolling import roll as roll_formula
from rollbook.dice.sources import Dice
from rollbook.dice.spread import spread
from rollbook.language import Phrase
from rollbook.refusal import Reason

__all__ = [
    "DAY",
    "DEAD",
    "GM_ONLY",
    "HOUR",
    "INVALID",
    "MOST_POINTS",
    "OUTCOMES",
    "Amount",
    "Chances",
    "Character",
    "CharacterId",
    "CheckCommand",
    "Command",
    "Dice",
    "DiceCommand",
    "Expression",
    "Fields",
    "Formula",
    "Key",
    "Limit",
    "Number",
    "Options",
    "Outcome",
    "Phrase",
    "Play",
    "Points",
    "Pool",
    "PoolName",
    "Reason",
    "Recovery",
    "Roll",
    "RollCommand",
    "RuleSystem",
    "Seq",
    "Settings",
    "Sheet",
    "SkillName",
    "StatName",
    "Statement",
    "Table",
    "Term",
    "Weapon",
    "WeaponName",
    "by_margin",
    "edge",
    "given",
    "modifier",
    "parse_formula",
    "reset_limits",
    "roll_formula",
    "spread",
    "total_of",
    "unknown",
    "used_limits",
]
