"""The errors that bad input raises."""


class Refusal(ValueError):
    """Input that cannot be used. Each cause is a sentence or two for the person who supplied it."""

    def __init__(self, *causes: str) -> None:
        super().__init__(*causes)
        self.causes = list(causes)
        self.by_field = {"": self.causes}  # for a form; "" is the form as a whole

    def __str__(self) -> str:
        return "\n".join(self.causes)


class FieldRefusal(Refusal):
    """Each cause is about one field. Outside a form it starts with the field's name, unless it `names_itself`."""

    def __init__(self, by_field: dict[str, list[str]], names_itself: bool = False) -> None:
        pairs = ((field, cause) for field, causes in by_field.items() for cause in causes)
        super().__init__(*(cause if names_itself or not field else f"{field}: {cause}" for field, cause in pairs))
        self.by_field = by_field
