"""The JSON Schema of rule files, for completion and checks in editors."""

from harmonize.rewriting.grammar import FILE
from harmonize.rewriting.shapes import Definitions, Schema


def rule_schema() -> Schema:
    definitions: Definitions = {}
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "harmonize rule file"}
    return header | FILE.schema(definitions) | {"$defs": definitions}
