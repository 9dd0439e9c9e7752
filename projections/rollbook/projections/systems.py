"""A rule system described well enough for a client to build its forms."""

from functools import cache
from inspect import cleandoc

from pydantic import BaseModel

from rollbook.campaign.command import Command, DiceCommand, RollCommand
from rollbook.campaign.commands import CORE_COMMANDS
from rollbook.campaign.entry import Json
from rollbook.campaign.rules import Rules
from rollbook.campaign.sheet import OUT_OF_ACTION, Sheet
from rollbook.campaign.system import SHARED_STATS
from rollbook.language import Language

_SENTENCES = ("effect.", "event.", "fact.", "awaits.")


@cache
def describe(rules: Rules, language: Language) -> Json:
    system = rules.system
    options = system.options().model_dump()
    stats = system.stat_names(options)
    blank = Sheet("", "", stats=dict.fromkeys(stats or (), 0), skills=dict(system.default_skills))
    pools = dict.fromkeys([*system.required_pools, *system.default_pools(blank, options)])
    commands = [_command(name, kind, language) for name, kind in rules.commands.items()]
    return {
        "id": system.name,
        "name": system.name,
        "version": system.version,
        "title": system.title.say(language),
        "summary": system.summary.say(language),
        "stats": list(stats or ()),
        "any_stat": stats is None,
        "stats_option": system.stats_option,
        "required_stats": list(system.required_stats),
        "shared_stats": list(SHARED_STATS),
        "skills": list(system.default_skills),
        "ranks": list(system.ranks),
        "pools": list(pools),
        "required_pools": list(system.required_pools),
        "weapon": _schema(system.weapon),
        "options": {
            name: field | {"default": options[name]}
            for name, field in _schema(system.options)["properties"].items()
        },
        "conditions": [*OUT_OF_ACTION, *system.owed_conditions],
        "out_of_action": list(OUT_OF_ACTION),
        "commands": commands,
        "stat_roll": _stat_roll(commands),
        "words": {
            key: word.say(language)
            for key, word in rules.words.items()
            if not key.startswith(_SENTENCES)
        },
    }


def _command(name: str, kind: type[Command], language: Language) -> Json:
    return {
        "type": name,
        "label": kind.label.say(language),
        "description": cleandoc(kind.__doc__ or ""),
        "who": kind.who,
        "is_core": kind in CORE_COMMANDS,
        "is_play": kind.is_play,
        "draws_dice": issubclass(kind, DiceCommand),
        "is_roll": issubclass(kind, RollCommand),
        "choices": list(kind.choices) if issubclass(kind, DiceCommand) else [],
        "schema": _schema(kind),
        "example": {"type": name, **kind.example},
    }


def _stat_roll(commands: list[Json]) -> Json | None:
    """What a click on a stat sends: of the rolls that need a stat, the one that needs least."""
    rolls = [each for each in commands if each["is_roll"]]
    for command in sorted(rolls, key=lambda each: len(each["schema"]["required"])):
        schema = command["schema"]
        for name in schema["required"]:
            field = schema["properties"][name]
            if field.get("items", field).get("x-kind") == "stat":
                return {"type": command["type"], "field": name, "is_list": "items" in field}
    return None


def _schema(model: type[BaseModel]) -> Json:
    """JSON Schema with no references, and with `x-order`, since JSON objects keep none."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: object) -> object:
        if isinstance(node, list):
            return [inline(item) for item in node]
        if not isinstance(node, dict):
            return node
        node = definitions[node["$ref"].rpartition("/")[2]] | node if "$ref" in node else node
        order = {"x-order": list(node["properties"])} if "properties" in node else {}
        return {key: inline(value) for key, value in node.items() if key != "$ref"} | order

    inlined = inline(schema)
    assert isinstance(inlined, dict)
    return inlined
