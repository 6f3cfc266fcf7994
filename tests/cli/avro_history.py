"""Writes a JSON job history in the binary encoding, by the Avro specification."""

import json


def long(value):
    value = (value << 1) ^ (value >> 63)
    digits = bytearray()
    while value > 127:
        digits.append(value & 127 | 128)
        value >>= 7
    return bytes(digits) + bytes([value])


def name_of(schema):
    full = schema if isinstance(schema, str) else schema.get("name", schema["type"])
    return full.split(".")[-1]


def named_types(schema):
    if isinstance(schema, dict) and schema["type"] in ("record", "enum"):
        yield name_of(schema), schema
    if isinstance(schema, (dict, list)):
        for part in schema.values() if isinstance(schema, dict) else schema:
            yield from named_types(part)


def encode(value, schema, types):
    if isinstance(schema, list):
        [(branch, value)] = value.items() if value else [("null", None)]
        position = [name_of(choice) for choice in schema].index(name_of(branch))
        return long(position) + encode(value, schema[position], types)
    schema = types.get(name_of(schema), schema)
    kind = schema if isinstance(schema, str) else schema["type"]
    if kind == "record":
        return b"".join(encode(value[f["name"]], f["type"], types) for f in schema["fields"])
    if kind == "array":
        items = [encode(item, schema["items"], types) for item in value]
    elif kind == "map":
        items = [text(key) + encode(item, schema["values"], types) for key, item in value.items()]
    elif kind == "enum":
        return long(schema["symbols"].index(value))
    else:
        plain = {"string": text, "boolean": lambda truth: bytes([truth]), "null": lambda _: b""}
        return plain.get(kind, long)(value)
    return (long(len(items)) if items else b"") + b"".join(items) + long(0)


def text(value):
    return long(len(value.encode())) + value.encode()


def to_binary(history):
    _, schema_line, *events = filter(str.strip, history.split("\n"))
    schema = json.loads(schema_line)
    types = dict(named_types(schema))
    body = b"".join(encode(json.loads(event), schema, types) for event in events)
    return f"Avro-Binary\n{schema_line}\n".encode() + body
