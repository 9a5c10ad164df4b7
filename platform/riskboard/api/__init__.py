"""The REST API: every address under /api/, with its views and serializers."""
