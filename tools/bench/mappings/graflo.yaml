schema:
  graph:
    vertex_config:
      vertices:
        - {name: Author, properties: [id, name, affiliation], identity: [id]}
        - {name: Paper, properties: [id, title, year], identity: [id]}
    edge_config:
      edges: [{source: Author, target: Paper, relation: WROTE}]
ingestion_model:
  resources:
    - {name: authors, types: {id: int}, pipeline: [{vertex: Author}]}
    - {name: papers, types: {id: int, year: int}, pipeline: [{vertex: Paper}]}
    - name: wrote
      types: {author_id: int, paper_id: int}
      pipeline:
        - {vertex: Author, from: {id: author_id}, lookup_only: true}
        - {vertex: Paper, from: {id: paper_id}, lookup_only: true}
