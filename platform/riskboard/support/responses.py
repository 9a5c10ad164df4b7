import io

from django.http import FileResponse


def attachment(name: str, data: bytes) -> FileResponse:
    """Saved and never displayed, whatever the file holds."""
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)
