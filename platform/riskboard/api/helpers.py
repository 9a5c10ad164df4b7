"""Small helpers for the API's views."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request

RELEASE = OpenApiParameter("release", int, description="An earlier release; else the latest.")


class ErrorsSerializer(serializers.Serializer[Any]):
    """For the schema: support/errors.py gives every error this form."""

    errors = serializers.ListField(child=serializers.CharField())  # type: ignore[assignment]


def validated(serializer: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    given = serializer(data=request.data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def with_token(view: Callable[..., Any], operation: str) -> Callable[..., Any]:
    """Offers one of the site's downloads in the API too, under the same checks."""

    def download(request: Request, /, **address: Any) -> Any:
        return view(request, **address)

    return extend_schema(operation_id=operation, responses=OpenApiTypes.BINARY)(api_view()(download))
