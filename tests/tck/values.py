"""The TCK's notation for values, and the program's JSON, in one form that can be compared."""
import json
import re
from collections import namedtuple

Vertex = namedtuple("Vertex", "labels properties")
Edge = namedtuple("Edge", "type properties")
Path = namedtuple("Path", "parts")

STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
TOKEN = re.compile(
    rf"{STRING}|`[^`]*`|-?Inf(?:inity)?\b|-?[\d.]+(?:[eE][-+]?\d+)?(?!\w)|\w+|<-|->|\S", re.S
)
WORDS = {
    "null": None,
    "true": True,
    "false": False,
    "NaN": "NaN",
    "Inf": "Infinity",
    "-Inf": "-Infinity",
}


def unquote(token):
    def plain(found):
        return (
            chr(int(found[1][1:], 16))
            if len(found[1]) > 1
            else {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1])
        )

    return re.sub(r"\\(u[\dA-Fa-f]{4}|.)", plain, token[1:-1])


class Reader:
    def __init__(self, text):
        self.tokens = TOKEN.findall(text)[::-1]

    def accept(self, token):
        return bool(self.tokens) and self.tokens[-1] == token and self.tokens.pop()

    def items(self, close, read):
        found = []
        while not self.accept(close):
            found.append(read())
            self.accept(",")
        return found

    def pair(self):
        name = self.tokens.pop().strip("`")
        self.accept(":")
        return name, self.value()

    def element(self, close):
        names = []
        while self.accept(":"):
            names.append(self.tokens.pop().strip("`"))
        properties = {} if self.tokens[-1] == close else self.value()
        self.accept(close)
        return sorted(names), properties

    def value(self):
        token = self.tokens.pop()
        if token == "(":
            return Vertex(*self.element(")"))
        if token == "[" and self.tokens[-1] == ":":
            return Edge(*self.element("]"))
        if token == "[":
            return self.items("]", self.value)
        if token == "{":
            return dict(self.items("}", self.pair))
        if token == "<":
            return Path(self.items(">", self.value))
        if token in ("-", "->", "<-"):
            return token
        if token[0] in "'\"":
            return unquote(token)
        return (
            WORDS[token]
            if token in WORDS
            else float(token)
            if re.search("[.eE]", token)
            else int(token)
        )


def expected(text):
    return Reader(text).value()


def from_json(value):
    if isinstance(value, list):
        return [from_json(item) for item in value]
    if not isinstance(value, dict):
        return value
    if set(value) - {"key_space", "key"} == {"type", "id", "labels", "properties"}:
        return Vertex(sorted(value["labels"]), value["properties"])
    if set(value) == {"type", "id", "label", "start", "end", "properties"}:
        return Edge([value["label"]], value["properties"])
    if set(value) != {"type", "nodes", "relationships"}:
        return {name: from_json(item) for name, item in value.items()}
    parts = [from_json(value["nodes"][0])]
    for edge, before, after in zip(value["relationships"], value["nodes"], value["nodes"][1:]):
        left, right = ("-", "->") if edge["start"]["id"] == before["id"] else ("<-", "-")
        parts += [left, from_json(edge), right, from_json(after)]
    return Path(parts)


def canonical(value, unordered):
    """Text that is equal for equal values. The TCK leaves off a time's seconds if they are 0."""
    if isinstance(value, Path):
        return f"<{' '.join(canonical(part, unordered) for part in value.parts)}>"
    if isinstance(value, (Vertex, Edge)):
        return f"{type(value).__name__}({value[0]} {canonical(value[1], unordered)})"
    if isinstance(value, dict):
        return "{%s}" % ", ".join(
            f"{name!r}: {canonical(value[name], unordered)}" for name in sorted(value)
        )
    if isinstance(value, list):
        return "[%s]" % ", ".join(
            (sorted if unordered else list)(canonical(item, unordered) for item in value)
        )
    if isinstance(value, str):
        value = re.sub(r"^((?:[-\d]+T)?\d\d:\d\d):00(?=$|[-+Z])", r"\1", value)
    return json.dumps(value + 0.0 if isinstance(value, float) else value)
