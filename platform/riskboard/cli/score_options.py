"""Gives `riskboard score` a command for each installed kind, with an option for each of its settings."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_origin

import typer
from typer import Option
from typer.core import TyperGroup

from riskboard.cli.console import exits_on_refusal
from riskboard.cli.score import Files, TruthFile, score

if TYPE_CHECKING:
    from scoring.kinds.settings import KindSettings


class KindCommands(TyperGroup):
    """It looks for the kinds only when `score` is asked for, so that the other commands start sooner."""

    def list_commands(self, ctx: Any) -> list[str]:
        from scoring.kinds.registry import installed_kinds

        return list(installed_kinds())

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from scoring.kinds.registry import installed_kinds

        return _command(cmd_name, installed_kinds()[cmd_name]) if cmd_name in installed_kinds() else None


def _command(name: str, settings: "type[KindSettings]") -> Any:
    def run(
        files: Files,
        truth: TruthFile,
        seed: Annotated[int, Option(help="Fixes the resamples.")] = 0,
        as_json: Annotated[bool, Option("--json", help="Print everything, curves too, as JSON.")] = False,
        html: Annotated[Path | None, Option(help="Also write a self-contained report to this file.")] = None,
        **options: Any,
    ) -> None:
        from scoring.kinds.base import load_kind

        stated = {key: _value(settings, key, given) for key, given in options.items() if given not in (None, "")}
        score(load_kind(name, stated | {"seed": seed}), truth, files, as_json, html)

    files, truth, *common, _ = Signature.from_callable(run).parameters.values()
    own = [
        _option(settings, key)
        for key in settings.field_names()
        if key not in ("seed", "baseline", *settings.not_in_form)
    ]
    run.__signature__ = Signature([files, truth, *own, *common])  # type: ignore[attr-defined]
    run.__annotations__ |= {option.name: option.annotation for option in own}
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(name, help=settings.__doc__)(exits_on_refusal(run))
    return typer.main.get_command(app)


def _option(settings: "type[KindSettings]", key: str) -> Parameter:
    """It takes text, which the settings then check. Its default is None, so that what is left out stays unstated."""
    from scoring.schema import as_text

    field = settings.model_fields[key]
    names = dict.fromkeys([settings.option(key), f"--{key.replace('_', '-')}", settings.option_aliases.get(key, "")])
    default = as_text(field.default)
    option = Option(
        *filter(None, names),
        help=f"{field.title or key}. {field.description or ''}".strip() + f"  [default: {default}]",
        metavar="A,B,…" if _is_list(settings, key) else "VALUE",
    )
    return Parameter(key, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=Annotated[str | None, option])


def _is_list(settings: "type[KindSettings]", key: str) -> bool:
    return get_origin(settings.model_fields[key].annotation) is tuple


def _value(settings: "type[KindSettings]", key: str, text: str) -> str | list[str]:
    from scoring.schema import split_list

    return split_list(text) if _is_list(settings, key) else text
