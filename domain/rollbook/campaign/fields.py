"""The types of commands' fields, with their limits. `x-kind` tells a client what to offer."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from rollbook.campaign.reasons import INVALID, NOT_WHOLE, unknown
from rollbook.dice.notation import parse
from rollbook.language import Phrase
from rollbook.names import key_of, stat_key
from rollbook.refusal import Refusal

LIMIT = 1_000_000


class Fields(BaseModel):
    """No unknown field, and no `true` passing for 1."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


def kind(name: str) -> Any:
    return Field(json_schema_extra={"x-kind": name})


def _filled(normalise: Callable[[str], str]) -> AfterValidator:
    def check(text: str) -> str:
        if not (normal := normalise(text)).strip():
            raise ValueError("blank")
        return normal

    return AfterValidator(check)


def _parsed(text: str) -> str:
    parse(text)
    return text


_SHORT = Field(min_length=1, max_length=100)

Number = Annotated[int, Field(ge=-LIMIT, le=LIMIT)]
Amount = Annotated[int, Field(ge=0, le=LIMIT)]
Points = Annotated[int, Field(ge=1, le=LIMIT)]
Seq = Annotated[int, Field(ge=1, le=2**53 - 1), kind("entry")]
Name = Annotated[str, _SHORT, _filled(str)]
Text = Annotated[str, Field(max_length=10_000), kind("text")]
Statement = Annotated[Text, Field(min_length=1), _filled(str)]
NewId = Annotated[str, Field(max_length=100, pattern=r"^\w[\w.-]*$")]
CharacterId = Annotated[str, _SHORT, kind("character")]
MemberId = Annotated[str, _SHORT, kind("member")]
Key = Annotated[str, _SHORT, _filled(key_of)]
StatName = Annotated[str, _SHORT, _filled(stat_key), kind("stat")]
PoolName = Annotated[str, _SHORT, _filled(stat_key), kind("pool")]
SkillName = Annotated[Key, kind("skill")]
WeaponName = Annotated[Key, kind("weapon")]
Expression = Annotated[str, AfterValidator(_parsed), kind("formula")]

_OBJECT = Phrase("must be an object", "doit être un objet")
_PROBLEMS = {
    "missing": Phrase("is required", "est obligatoire"),
    "int_type": NOT_WHOLE,
    "int_parsing": NOT_WHOLE,
    "bool_type": Phrase("must be true or false", "doit valoir true ou false"),
    "string_type": Phrase("must be text", "doit être un texte"),
    "list_type": Phrase("must be a list", "doit être une liste"),
    "dict_type": _OBJECT,
    "model_type": _OBJECT,
    "greater_than_equal": Phrase("must be at least {ge}", "doit valoir au moins {ge}"),
    "less_than_equal": Phrase("must be at most {le}", "doit valoir au plus {le}"),
    "string_too_short": Phrase("must not be empty", "ne doit pas être vide"),
    "value_error": Phrase("must not be blank", "ne doit pas être vide"),
    "string_too_long": Phrase(
        "must have at most {max_length} characters", "doit compter au plus {max_length} caractères"
    ),
    "too_short": Phrase(
        "must have at least {min_length} item(s)", "doit compter au moins {min_length} élément(s)"
    ),
    "too_long": Phrase(
        "must have at most {max_length} item(s)", "doit compter au plus {max_length} élément(s)"
    ),
    "literal_error": Phrase("must be {expected}", "doit valoir {expected}"),
    "string_pattern_mismatch": Phrase(
        "may only hold letters, digits, “_”, “.” and “-”",
        "ne peut contenir que des lettres, des chiffres, « _ », « . » et « - »",
    ),
}

Model = TypeVar("Model", bound=Fields)


def validated(model: type[Model], data: object, within: str = "") -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fields = [field.alias or name for name, field in model.model_fields.items()]
        raise explain(error.errors(), within, fields) from None


def explain(errors: Any, within: str = "", fields: list[str] | None = None) -> Refusal:
    """The most telling of pydantic's errors, in both languages."""

    def vagueness(error: Any) -> int:
        # A misspelt field is also a missing one, and a union fails once for each of its types.
        return 0 if error["type"] == "extra_forbidden" else 1 + error["type"].endswith("_type")

    error = min(errors, key=vagueness)
    steps = [str(step)[:100] for step in error["loc"] if not _names_a_type(str(step))]
    path = ".".join([within, *steps] if within else steps) or "body"
    if error["type"] == "extra_forbidden":
        return unknown("field", path, fields or [] if len(steps) == 1 else [])
    problem = _PROBLEMS.get(error["type"])
    if problem is None:
        return INVALID(field=path, problem=error["msg"])
    values = {
        name: Phrase(str(value), str(value).replace("' or '", "' ou '"))
        for name, value in error.get("ctx", {}).items()
    }
    return INVALID(field=path, problem=problem.fill(**values))


def _names_a_type(step: str) -> bool:
    """pydantic puts the branch of a union into the path."""
    return "[" in step or step.startswith("constrained-") or step in ("bool", "PoolFields")
