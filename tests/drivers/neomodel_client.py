"""Uses the demo store through neomodel: neomodel_client.py URL PASSWORD"""
import sys

from neomodel import IntegerProperty, RelationshipTo, StringProperty, StructuredNode, db


class Port(StructuredNode):
    name = StringProperty()
    berths = IntegerProperty()
    destinations = RelationshipTo("Port", "SAILS_TO")


url, password = sys.argv[1:]
db.set_connection(url.replace("://", f"://graphkiln:{password}@"))
ardvey = Port.nodes.get(name="Ardvey")
ardvey.refresh()
assert len(Port.nodes) == 5 and Port.nodes.get_or_none(name="Nowhere") is None
assert ardvey.destinations.is_connected(ardvey.destinations.all()[0])
with db.read_transaction:
    found = Port.nodes.filter(name__icontains="R", berths__gte=1).order_by("-name")
    print(*(port.name for port in found[:2]), sep=";")
print(*sorted(port.name for port in ardvey.destinations), sep=";")
