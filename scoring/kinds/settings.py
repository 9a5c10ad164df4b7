"""A challenge's protocol as plain data. Forms, TOML keys and command-line options are all made from its fields."""

from typing import Annotated, ClassVar, Self

from pydantic import Field

from scoring.schema import Schema, join_list

MaxThreshold = Annotated[
    float | None,
    Field(
        gt=0,
        lt=1,
        title="Highest risk threshold",
        description="The decision curve runs from 0 to this: 0.05 is 5%. Leave it empty to suit the observed risk.",
    ),
]
IF_UNUSUAL = "Its heading in the truth, if that is not the usual one."
Share = Annotated[float, Field(gt=0, lt=1)]
Thresholds = Annotated[
    tuple[Share, ...],
    Field(
        max_length=10,
        title="Risk thresholds",
        description="Such as 0.03. Your analyses give sensitivity, specificity, PPV and net benefit at each.",
    ),
]
TopShares = Annotated[
    tuple[Share, ...],
    Field(
        max_length=10,
        title="Top shares",
        description="Such as 0.1. Your analyses give sensitivity and PPV in the tenth with the highest predictions.",
    ),
]
AS_WRITTEN = "As the truth writes them: codes or words. Separate several with commas."
DESIGN = ("weight_column", "cluster_column")


class KindSettings(Schema):
    summary: ClassVar[str]  # one line, for choosing a kind
    kind_class: ClassVar[str]  # "module:Class" of the Kind, which is imported only when needed

    # Names of fields that are treated specially.
    asked_with_truth: ClassVar[tuple[str, ...]] = ()  # beside the study design, which always is
    # Those that name a column of the truth, with its usual heading. On the site each truth file has its own.
    headings: ClassVar[dict[str, str]] = {"id_column": "id"}
    reading: ClassVar[tuple[str, ...]] = DESIGN  # `read_truth` depends on these and on the `headings` alone
    not_in_form: ClassVar[tuple[str, ...]] = ()
    descriptive: ClassVar[tuple[str, ...]] = ("rank_by",)  # they change no estimate
    for_analyses: ClassVar[tuple[str, ...]] = ("baseline", "thresholds", "top_shares")  # no leaderboard uses them
    outdating: ClassVar[tuple[str, ...]] = ()  # after a change, an accepted upload may no longer fit
    option_names: ClassVar[dict[str, str]] = {}  # beside --the-field-name, and written in commands
    option_aliases: ClassVar[dict[str, str]] = {}  # accepted too

    rank_by: str
    id_column: str = Field("", title="Column of ids", description=IF_UNUSUAL)
    weight_column: str = Field(
        "",
        title="Column of sampling weights",
        description="For a case-cohort or enriched sample: the truth’s column with 1 over each subject’s chance of "
        "being sampled.",
    )
    cluster_column: str = Field(
        "",
        title="Column that names the person",
        description="If a person can have several rows: the truth’s column that tells who. People are then resampled.",
    )
    baseline: str = Field(
        "",
        max_length=500,
        title="Baseline",
        description="The name of a reference entry. Your analyses compare every entry with it.",
    )
    replicates: int = Field(1000, ge=0, le=10_000, title="Bootstrap resamples")
    seed: int | None = Field(  # offline, none means 0
        None,
        ge=0,
        lt=2**63,
        title="Seed",
        description="Fixes the resamples that all entries share. Leave it empty, and each round draws a secret one. "
        "One that can be guessed lets teams read outcomes from the intervals.",
    )

    @classmethod
    def field_names(cls) -> list[str]:
        """The kind's own first."""
        return sorted(cls.model_fields, key=lambda name: name in KindSettings.model_fields)

    @classmethod
    def option(cls, name: str) -> str:
        return cls.option_names.get(name) or f"--{name.replace('_', '-')}"

    @property
    def named_columns(self) -> dict[str, str]:
        return {usual: getattr(self, name) for name, usual in self.headings.items() if getattr(self, name)}

    def option_for(self, heading: str) -> str:
        return next((self.option(name) for name, usual in self.headings.items() if usual == heading), "")

    @property
    def truth_columns(self) -> list[str]:
        """The covariates that the primary analysis depends on."""
        return []

    def changed(self, **values: object) -> Self:
        """What was never stated stays unstated, since a kind may refuse to assume it."""
        return self.checked(self.model_dump(exclude_unset=True) | values)

    def for_leaderboard(self) -> Self:
        fields = type(self).model_fields
        return self.changed(**{name: fields[name].default for name in self.for_analyses if name in fields})

    def shown(self, name: str) -> str:
        if name == "seed":  # what is shown may be public
            return "drawn at random" if self.seed is None else "chosen by the organisers"
        if name == "max_threshold" and getattr(self, name) is None:
            return "one that suits the observed risk"
        return super().shown(name)

    def as_options(self) -> list[str]:
        """Those of `riskboard score` that give the same numbers."""
        words = []
        for name in self.field_names():
            if name not in (*self.descriptive, "baseline") and (value := getattr(self, name)) not in (None, "", ()):
                items = value if isinstance(value, tuple) else [value]
                if value != 0 or type(self).model_fields[name].default != 0:
                    words += [self.option(name), join_list(items)]
        return words
