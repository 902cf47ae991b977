labels:
  Author: {key: [site, id], types: {id: int}}
  Paper: {key: [site, id], types: {id: int, year: int}}
sources:
  - {file: authors.csv, vertices: [{label: Author}]}
  - {file: papers.csv, vertices: [{label: Paper}]}
  - file: wrote.csv
    edges:
      - {type: WROTE, from: {label: Author, key: [author_site, author_id]}, to: {label: Paper, key: [paper_site, paper_id]}}
