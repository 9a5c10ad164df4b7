"""The embedded broker: kombu's folder of message files, with each file appearing whole."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        # kombu writes in place, and a worker that reads a half-written message stops.
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4().hex}"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_name(f"{draft.name}.{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
