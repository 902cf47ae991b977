labels:
  Author: {key: id, types: {id: int}}
  Paper: {key: id, types: {id: int, year: int}}
sources:
  - {file: authors.csv, vertices: [{label: Author}]}
  - file: papers.csv
    let: {title: "split(title, ' ')"}
    vertices: [{label: Paper}]
  - file: wrote.csv
    where: author_id <> paper_id
    edges:
      - {type: WROTE, from: {label: Author, key: author_id}, to: {label: Paper, key: paper_id}}
