"""The one error that bad input raises."""


class Refusal(ValueError):
    """Input that cannot be used. Each cause is a sentence or two for the person who supplied it."""

    def __init__(self, *causes: str) -> None:
        super().__init__(*causes)
        self.causes = list(causes)

    def __str__(self) -> str:
        return "\n".join(self.causes)
