"""Making and editing a sheet: merge what was given, then fill in what the system derives."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from msgspec.structs import replace
from pydantic import Field

from rollbook.campaign.fields import Amount, Fields, Key, Name, Number, validated
from rollbook.campaign.reasons import GIVEN_TWICE, INVALID, unknown
from rollbook.campaign.sheet import Pool, Sheet
from rollbook.campaign.system import SHARED_STATS, RuleSystem, Settings, vet_skill
from rollbook.dice.notation import parse
from rollbook.language import Phrase
from rollbook.names import key_of, nearest, stat_key
from rollbook.refusal import Reason

MOST_LINES = 200  # in each section of a sheet
RECOVER_WORDS = ("all", "half")

MISSING = Reason(
    422, "missing_value", "{system} needs {section}: {names}", "{system} exige {section} : {names}"
)
_BLANK = Phrase("has a blank name", "contient un nom vide")
_ABOVE = Phrase("{value} is above its maximum, {max}", "{value} dépasse son maximum, {max}")
_BELOW = Phrase("{value} is below its minimum, {min}", "{value} est sous son minimum, {min}")
_NO_MAXIMUM = Phrase(
    "needs a maximum to recover “{amount}”", "doit avoir un maximum pour récupérer « {amount} »"
)
_NO_HEALTH = Phrase("needs a maximum of at least 1", "doit avoir un maximum d’au moins 1")
_TOO_LONG = Phrase("holds more than {most} lines", "compte plus de {most} lignes")

Value = TypeVar("Value")


class PoolFields(Fields):
    value: Amount | None = None
    max: Amount | None = None
    recover: Annotated[dict[Key, Amount | str | None], Field(max_length=20)] | None = None


class SheetFields(Fields):
    """Sections merge into the sheet, and null deletes."""

    stats: dict[Name, Number | None] | None = None
    skills: dict[Name, Number | Key | None] | None = None
    pools: dict[Name, Amount | PoolFields | None] | None = None
    weapons: dict[Name, dict[str, Any] | None] | None = None


def fit(
    system: RuleSystem, options: Settings, old: Sheet, given: SheetFields, *, is_new: bool = False
) -> Sheet:
    """For a new character, `old` is a blank or a model: its pools start afresh."""
    own_stats = {name: value for name, value in old.stats.items() if name not in old.derived}
    new_stats = _section(given, "stats", own_stats)
    if (names := system.stat_names(options)) is not None:
        known = [*names, *SHARED_STATS]
        for name, value in new_stats.items():
            if value is not None and name not in known:
                raise unknown("stat", name, known)
    stats = _merged(own_stats, new_stats)
    _require(system, "stats", system.required_stats, stats)

    skills = _merged(old.skills, _section(given, "skills", old.skills))
    for name, value in skills.items():
        vet_skill(system, name, value)
    weapons = {
        name: fields if fields is None else _weapon(system, name, old.weapons.get(name, {}), fields)
        for name, fields in _section(given, "weapons", old.weapons).items()
    }
    sheet = replace(
        old,
        stats=stats,
        skills={**system.default_skills, **skills},
        weapons=_merged(old.weapons, weapons),
    )
    defaults = system.default_stats(sheet, options)
    sheet = replace(sheet, stats=defaults | stats, derived=sorted(defaults.keys() - stats.keys()))
    pools = _pools(system, options, sheet, _section(given, "pools", old.pools), is_new)
    sheet = replace(sheet, pools=pools)
    for section in ("stats", "skills", "pools", "weapons"):
        if len(getattr(sheet, section)) > MOST_LINES:
            raise INVALID(field=section, problem=_TOO_LONG.fill(most=MOST_LINES))
    return sheet


def _section(given: SheetFields, section: str, old: Mapping[str, Any]) -> dict[str, Any]:
    """What a command gives for one section, by key."""
    lines = getattr(given, section)
    if lines is None:
        return dict.fromkeys(old) if section in given.model_fields_set else {}
    if sum(value is not None for value in lines.values()) > MOST_LINES:  # before any work on them
        raise INVALID(field=section, problem=_TOO_LONG.fill(most=MOST_LINES))
    keyed: dict[str, Any] = {}
    for name, value in sorted(lines.items()):
        key = stat_key(name) if section in ("stats", "pools") else key_of(name)
        if not key or key in keyed:
            raise INVALID(
                field=f"{section}.{key}".rstrip("."), problem=GIVEN_TWICE if key else _BLANK
            )
        keyed[key] = value
    return keyed


def _merged(old: Mapping[str, Value], new: Mapping[str, Value | None]) -> dict[str, Value]:
    return {name: value for name, value in {**old, **new}.items() if value is not None}


def _require(system: RuleSystem, section: str, names: Any, present: Mapping[str, Any]) -> None:
    if missing := [name for name in names if name not in present]:
        raise MISSING(system=system.name, section=section, names=", ".join(missing))


def _weapon(system: RuleSystem, name: str, old: dict[str, Any], new: dict[str, Any]) -> Any:
    fields = _merged(old, new)
    if type(fields.get("damage")) is int:
        fields["damage"] = str(fields["damage"])
    return validated(system.weapon, fields, f"weapons.{name}").model_dump(exclude_none=True)


def _pools(
    system: RuleSystem,
    options: Settings,
    sheet: Sheet,
    given: dict[str, int | PoolFields | None],
    is_new: bool,
) -> dict[str, Pool]:
    specs = {
        name: _spec(system, options, name, spec) for name, spec in given.items() if spec is not None
    }
    kept = {name: pool for name, pool in sheet.pools.items() if given.get(name, pool) is not None}
    own = {name: pool for name, pool in kept.items() if not pool.derived}
    own |= {
        name: Pool(0, spec.max) for name, spec in specs.items() if "max" in spec.model_fields_set
    }
    rules = system.default_pools(replace(sheet, pools=own), options)
    system_pools = [*rules, *system.required_pools]
    pools = {}
    for name in sorted({*own, *rules, *specs}):
        is_added = name not in kept and name not in system_pools
        if is_added and nearest(name, system_pools, likeness=0.85):
            raise unknown("pool", name, system_pools)
        spec, rule = specs.get(name, PoolFields()), rules.get(name)
        pool = _empty_pool(name, spec, kept.get(name), own.get(name), rule)
        if spec.value is not None:
            value = _within_bounds(name, spec.value, system.floor(name, options), pool)
        elif is_new or name not in kept:
            value = _starting_value(pool, rule, kept.get(name))
        else:
            value = _carried_value(pool, rule, kept[name])
        pools[name] = replace(pool, value=min(value, pool.ceiling))
        before = None if is_new else sheet.pools.get(name)
        if pool.recover or (before and before.missing and pools[name].value > before.value):
            system.check_restorable(name)
    _require(system, "pools", system.required_pools, pools)
    return pools


def _spec(system: RuleSystem, options: Settings, name: str, spec: int | PoolFields) -> PoolFields:
    if isinstance(spec, PoolFields):
        return spec
    if system.number_is_value(name, options):
        return PoolFields(value=spec)
    return PoolFields(value=spec, max=spec)


def _empty_pool(
    name: str, spec: PoolFields, old: Pool | None, own: Pool | None, rule: Pool | None
) -> Pool:
    source = own or rule
    most = source.max if source else spec.value if name == "health" else None
    if name == "health" and not most:
        raise INVALID(field="pools.health", problem=_NO_HEALTH)
    recover = old.recover if old else {}
    if "recover" in spec.model_fields_set:
        recover = _merged(recover, spec.recover) if spec.recover else {}
    for amount in recover.values():
        if amount in RECOVER_WORDS:
            if most is None:
                raise INVALID(field=f"pools.{name}", problem=_NO_MAXIMUM.fill(amount=amount))
        elif isinstance(amount, str):
            parse(amount)
    return Pool(0, most, recover, derived=own is None and rule is not None)


def _within_bounds(name: str, value: int, floor: int, pool: Pool) -> int:
    if value > pool.ceiling:
        raise INVALID(field=f"pools.{name}", problem=_ABOVE.fill(value=value, max=pool.max))
    if value < floor:
        raise INVALID(field=f"pools.{name}", problem=_BELOW.fill(value=value, min=floor))
    return value


def _starting_value(pool: Pool, rule: Pool | None, model: Pool | None) -> int:
    """Full, unless the system starts it lower or it has no maximum to fill."""
    if pool.max is not None and (rule is None or not rule.missing):
        return pool.max
    start = rule or model
    return start.value if start else 0


def _carried_value(pool: Pool, rule: Pool | None, old: Pool) -> int:
    """A derived pool that was full stays full when what it derives from grows."""
    stays_full = pool.derived and rule and not rule.missing and not old.missing
    return pool.ceiling if stays_full else old.value
