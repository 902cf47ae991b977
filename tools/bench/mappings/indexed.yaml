labels:
  Author: {key: id, types: {id: int}, index: [name]}
  Paper: {key: id, types: {id: int, year: int}, index: [year]}
sources:
  - {file: authors.csv, vertices: [{label: Author}]}
  - {file: papers.csv, vertices: [{label: Paper}]}
  - file: wrote.csv
    edges:
      - {type: WROTE, from: {label: Author, key: author_id}, to: {label: Paper, key: paper_id}}
