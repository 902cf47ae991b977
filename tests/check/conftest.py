import json

import pytest

MAPPING = """
labels:
  Customer: {key: id, types: {id: int}}
  Order: {key: id, types: {id: int, total: float, day: date}}
  Refund: {key: id, types: {id: int, amount: float}}
sources:
  - {file: customers.csv, vertices: {label: Customer}}
  - file: orders.csv
    vertices: [{role: o, label: Order, properties: [id, total, day]}]
    edges: [{type: PLACED, from: {label: Customer, key: by}, to: o, properties: [channel]}]
  - file: refunds.csv
    vertices: [{role: r, label: Refund, properties: [id, amount]}]
    edges: [{type: REFUNDS, from: r, to: {label: Order, key: order}, properties: [why]}]
"""


@pytest.fixture
def shop(folder):
    """A store in which two orders have negative totals, no one has a fax, and nothing is refunded.
    Its `check` writes rules.cypher and returns the JSON."""
    files = dict(
        customers="id,name,email,fax\n1,Ann,a@x,\n2,Bo,,\n",
        orders="id,total,day,by,channel\n1,5,2024-01-02,1,web\n2,-3,,1,web\n3,-1,,2,\n",
        refunds="id,amount,order,why\n",
    )
    folder.prepare(MAPPING, files)
    folder.run("build", "mapping.yaml", "-o", "store.gk")

    def check(rules, *flags, code):
        folder.write("rules.cypher", rules)
        done = folder.run("check", "store.gk", "rules.cypher", "--json", *flags, code=code)
        return json.loads(done.stdout)

    folder.check = check
    return folder
