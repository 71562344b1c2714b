"""The REST API. A route parses the request, calls one use case of the `App`, and renders what it returns."""
