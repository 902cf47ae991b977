labels:
  Text: {key: id, types: {id: int}}
sources:
  - {file: texts.csv, vertices: [{label: Text}]}
  - file: cites.csv
    edges:
      - {type: CITES, from: {label: Text, key: source}, to: {label: Text, key: target}}
