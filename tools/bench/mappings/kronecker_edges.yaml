labels:
  Node: {key: id, types: {id: int}}
sources:
  - file: links.csv
    edges:
      - type: LINK
        from: {label: Node, key: source, missing: create}
        to: {label: Node, key: target, missing: create}
