"""Check a request against the description that Google publishes of its API."""

import json
import re
from datetime import date, datetime
from functools import cache
from urllib.parse import unquote

from googleapiclient.discovery_cache import get_static_doc

APIS = {"gmail": "v1", "calendar": "v3", "tasks": "v1", "sheets": "v4"}
TYPES = {"string": str, "integer": int, "number": int | float, "boolean": bool, "array": list, "object": dict}


@cache
def methods():
    """Each method, with its document and a pattern for its path."""

    def within(resource):
        yield from resource.get("methods", {}).values()
        for child in resource.get("resources", {}).values():
            yield from within(child)

    documents = [json.loads(get_static_doc(name, version)) for name, version in APIS.items()]
    return [
        (
            method,
            document,
            re.sub(r"\{\+?(\w+)\}", r"(?P<\1>[^/:]+)", document["servicePath"] + method["path"]),
        )
        for document in documents
        for method in within(document)
    ]


def checked(seen):
    """The method that a request calls, and the parameters in its path."""
    for method, document, pattern in methods():
        if method["httpMethod"] == seen.method and (found := re.fullmatch(f"/{pattern}", seen.path)):
            in_path = {name: unquote(value) for name, value in found.groupdict().items()}
            _check_parameters(seen.query | in_path, document["parameters"] | method["parameters"])
            assert bool(seen.body) == ("request" in method), "a body is missing, or out of place"
            if seen.body:
                body = _without_nulls(seen.json) if seen.method == "PATCH" else seen.json
                _check(body, method["request"], document["schemas"], "body")
            return method, in_path
    raise AssertionError("no such method")


def _without_nulls(value):
    """In a patch, a null clears a field."""
    if not isinstance(value, dict):
        return value
    return {name: _without_nulls(item) for name, item in value.items() if item is not None}


def _check_parameters(given, allowed):
    assert given.keys() <= allowed.keys(), f"unknown parameters {given.keys() - allowed.keys()}"
    for name, rule in allowed.items():
        if name not in given:
            assert not rule.get("required"), f"{name} is missing"
        else:
            value = given[name] if rule["type"] == "string" else json.loads(given[name])
            _check(value, rule, {}, name)


def _check(value, schema, schemas, where):
    schema = schemas[schema["$ref"]] if "$ref" in schema else schema
    assert not schema.get("readOnly"), f"{where} is read-only"
    assert isinstance(value, TYPES.get(schema["type"], object)), f"{where} must be a {schema['type']}"
    assert value in schema.get("enum", [value]), f"{where} cannot be {value}"
    if schema.get("format") == "date-time":
        assert datetime.fromisoformat(value).tzinfo, f"{where} needs an offset"
    elif schema.get("format") == "date":
        date.fromisoformat(value)
    elif schema["type"] == "array":
        for item in value:
            _check(item, schema["items"], schemas, f"{where}[]")
    elif schema["type"] == "object":
        for name, item in value.items():
            assert name in schema["properties"], f"{where} has no {name}"
            _check(item, schema["properties"][name], schemas, f"{where}.{name}")
