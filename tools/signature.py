"""A function's parameters as a JSON Schema for the model, and the model's arguments as values."""

import inspect
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from types import SimpleNamespace, UnionType
from typing import Annotated, Any, NoReturn, Union, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import ErrorDetails, core_schema

from tools.context import ToolContext
from tools.errors import DefinitionError, ToolError
from tools.reply import Reply

Arguments = dict[str, Any]

_LENIENT = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
_SEQUENCE_EXPECTED = {"list_type", "tuple_type", "set_type", "frozen_set_type"}
_MISTAKES_SHOWN = 5


class Signature:
    def __init__(self, function: Callable[..., Any]) -> None:
        try:
            parameters = inspect.signature(function).parameters.values()
            hints = _hints(function, parameters)
            self.context_names = [n for n, hint in hints.items() if ToolContext in _options(hint)]
            # Fields go by alias, so that a parameter may be called `schema`, `json` or `copy`.
            fields: dict[str, Any] = {
                f"p_{p.name}": _field(p, hints[p.name])
                for p in parameters
                if p.name not in self.context_names
            }
            self._model = create_model(function.__name__, __config__=_LENIENT, **fields)
            self.schema = self._model.model_json_schema(schema_generator=_BriefSchema)
        except (NameError, TypeError, PydanticUserError) as error:
            raise DefinitionError(f"tool {function.__name__}: {error}") from error
        self.returns_reply = _names_reply(function)
        del self.schema["title"]
        self._required = self.schema.get("required", ())

    def parse(self, given: Arguments) -> Arguments:
        given = {k: v for k, v in given.items() if v is not None or k in self._required}
        try:
            parsed = self._model.model_validate(given)
        except ValidationError as first:
            try:
                parsed = self._model.model_validate(self._mended(given, first.errors()))
            except ValidationError as error:
                refuse_arguments(map(_explain, error.errors()))
        return {name.removeprefix("p_"): value for name, value in parsed}

    def _mended(self, given: Arguments, errors: list[ErrorDetails]) -> Arguments:
        """Models write "" for nothing, one item for a list, and anything as JSON text."""
        mended = dict(given)
        for error in errors:
            if len(error["loc"]) != 1 or (name := str(error["loc"][0])) not in given:
                continue
            value, recast = given[name], recast_json(given[name])
            if value == "" and name not in self._required:
                mended.pop(name, None)
            elif error["type"] in _SEQUENCE_EXPECTED and not isinstance(recast, list):
                item = recast if isinstance(recast, dict) else value
                mended[name] = [] if value == "" else [item]
            elif error["type"] == "literal_error" or isinstance(recast, list | dict):
                mended[name] = recast
        return mended


def recast_json(value: object) -> object:
    """The number, list or object that a text spells, or a number as text."""
    if isinstance(value, str):
        with suppress(ValueError):
            return json.loads(value)
    return str(value) if type(value) in (int, float) else value


def refuse_arguments(mistakes: Iterable[str]) -> NoReturn:
    listed = "；".join(islice(mistakes, _MISTAKES_SHOWN))
    raise ToolError(f"参数有误，请改正后重新调用：{listed}") from None


class _BriefSchema(GenerateJsonSchema):
    """Leaves out titles and null alternatives, which cost tokens on every call."""

    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {k: v for k, v in described.items() if k != "default" or v not in (None, "", [])}


def _hints(function: Callable[..., Any], parameters: Iterable[inspect.Parameter]) -> dict[str, Any]:
    """The return type and `ToolContext` may have been imported for type checking only."""
    written = {p.name: p.annotation for p in parameters}
    for name, annotation in written.items():
        if annotation is inspect.Parameter.empty:
            raise TypeError(f"parameter {name} needs a type annotation")
    names = _names_in(function)
    return get_type_hints(SimpleNamespace(__annotations__=written), names, include_extras=True)


def _names_reply(function: Callable[..., Any]) -> bool:
    """Whether its return type is, or includes, `Reply`."""
    written = SimpleNamespace(__annotations__={"it": inspect.signature(function).return_annotation})
    try:
        hint = get_type_hints(written, _names_in(function))["it"]
    except (NameError, TypeError):  # of types that were imported for type checking only
        return bool(re.search(r"\bReply\b", str(written.__annotations__["it"])))
    return Reply in _options(hint)


def _names_in(function: Callable[..., Any]) -> dict[str, Any]:
    return {"ToolContext": ToolContext, **getattr(inspect.unwrap(function), "__globals__", {})}


def _options(hint: Any) -> tuple[Any, ...]:
    """`X | None` gives both."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _field(parameter: inspect.Parameter, hint: Any) -> tuple[Any, Any]:
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise TypeError(f"parameter {parameter.name} cannot be passed by name")
    notes = (note for option in _options(hint) for note in getattr(option, "__metadata__", ()))
    texts = [Field(description=note) for note in notes if isinstance(note, str)]
    default = ... if parameter.default is parameter.empty else parameter.default
    return Annotated[(hint, *texts, Field(alias=parameter.name))], default


def _explain(error: ErrorDetails) -> str:
    place = ".".join(map(str, error["loc"]))
    return f"缺少必填参数 {place}" if error["type"] == "missing" else f"{place}: {error['msg']}"
