"""A named file in memory, wherever it came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import pandas as pd

from scoring.reading.limits import LARGEST, check_size
from scoring.refusal import Refusal


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes = field(repr=False)

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        path = Path(path)
        try:
            check_size(path.name, path.stat().st_size, LARGEST.size)
            with path.open("rb") as file:
                data = file.read(LARGEST.size + 1)  # a pipe states no size
        except OSError as error:
            raise Refusal(f"{path} cannot be opened: {error.strerror}. Check the path.") from error
        check_size(path.name, len(data), LARGEST.size)
        return cls(path.name, data)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> Self:
        """The frame as a CSV, so that it meets the same checks as a file. Its first row is line 2."""
        # Narrow floats print fewer digits than it takes to get the same value back as a double.
        doubles = {column: "float64" for column, dtype in frame.dtypes.items() if dtype.kind == "f"}
        named_index = any(level is not None and level not in frame.columns for level in frame.index.names)
        text = frame.astype(doubles).to_csv(index=named_index, lineterminator="\r\n")
        return cls(name, text.encode(errors="replace"))
