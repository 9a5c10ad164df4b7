import io

from django.http import FileResponse, HttpResponseRedirect


class RedirectAfterRefusal(HttpResponseRedirect):
    """Back to the page whose button was pressed. Unlike after other redirects, nothing was done."""


def attachment(name: str, data: bytes) -> FileResponse:
    """Saved and never displayed, whatever the file holds."""
    return FileResponse(io.BytesIO(data), as_attachment=True, filename=name)
