labels:
  Author: {key: id, types: {id: int}}
  Paper: {key: id, types: {id: int, year: int}}
sources:
  - file: rows.csv
    vertices:
      - {role: author, label: Author, properties: {id: author_id, name: name}}
      - {role: paper, label: Paper, properties: {id: paper_id, title: title, year: year}}
    edges:
      - {type: WROTE, from: author, to: paper}
