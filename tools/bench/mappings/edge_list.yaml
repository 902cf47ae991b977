labels:
  Author: {key: id, types: {id: int}}
  Paper: {key: id, types: {id: int}}
sources:
  - file: wrote.csv
    edges:
      - type: WROTE
        from: {label: Author, key: author_id, missing: create}
        to: {label: Paper, key: paper_id, missing: create}
