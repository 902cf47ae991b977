"""The workloads as tables, from which the peers' schemas are made."""
from dataclasses import dataclass


@dataclass
class Table:
    """The first column of vertices is their key. The first two of edges are their ends' keys."""

    name: str
    file: str
    schema: str  # NAME:TYPE for each column, in the words that SQL and Cypher share
    ends: tuple[str, ...] = ()  # for edges, the labels of the source and the target

    @property
    def columns(self) -> list[tuple[str, str]]:
        pairs = (column.partition(":") for column in self.schema.split())
        return [(name, kind or "STRING") for name, _, kind in pairs]

    @property
    def key(self) -> str:
        return self.columns[0][0]

    @property
    def properties(self) -> list[tuple[str, str]]:
        return self.columns[len(self.ends) :]


def entities(label: str, rest: str = "") -> Table:
    return Table(label, label, f"id:INT64 {rest}")


def links(name: str, source: str, target: str, rest: str = "") -> Table:
    return Table(name, name, f"source:INT64 target:INT64 {rest}", (source, target))


GRAPHS = {
    "papers": [
        Table("Author", "authors", "id:INT64 name affiliation"),
        Table("Paper", "papers", "id:INT64 title year:INT64"),
        Table("WROTE", "wrote", "author_id:INT64 paper_id:INT64", ("Author", "Paper")),
    ],
    "social": [
        Table("User", "users", "email name age:INT64 joined:DATE"),
        Table("FOLLOWS", "follows", "follower followed since:DATE weight:DOUBLE", ("User", "User")),
    ],
    "kronecker": [
        Table("Node", "nodes", "id:INT64"),
        Table("LINK", "links", "source:INT64 target:INT64", ("Node", "Node")),
    ],
    "forum": [
        entities("Country", "name"),
        entities("City", "name"),
        entities("Tag", "name"),
        entities("Forum", "title"),
        entities("Person", "name gender age:INT64"),
        entities("Message", "text lang score:INT64 created:DATE"),
        links("KNOWS", "Person", "Person", "since:DATE"),
        links("PART_OF", "City", "Country"),
        links("LIVES_IN", "Person", "City"),
        links("INTEREST", "Person", "Tag"),
        links("MEMBER", "Forum", "Person"),
        links("HOLDS", "Forum", "Message"),
        links("CREATOR", "Message", "Person"),
        links("REPLY_OF", "Message", "Message"),
        links("TAGGED", "Message", "Tag"),
        links("LIKES", "Person", "Message"),
    ],
    "debian": [
        Table(
            "Package",
            "packages",
            "name version section installed_size:INT64 size:INT64 description sha256",
        ),
        Table("Maintainer", "maintainers", "name"),
        Table("MAINTAINS", "maintains", "source target", ("Maintainer", "Package")),
        Table("RELATES", "relations", "source target kind", ("Package", "Package")),
    ],
}
