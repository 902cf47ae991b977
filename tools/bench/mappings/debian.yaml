labels:
  Package: {key: name, types: {installed_size: int, size: int}}
  Maintainer: {key: name}
sources:
  - {file: packages.csv, vertices: [{label: Package}]}
  - {file: maintainers.csv, vertices: [{label: Maintainer}]}
  - file: maintains.csv
    edges:
      - {type: MAINTAINS, from: {label: Maintainer, key: source}, to: {label: Package, key: target}}
  - file: relations.csv
    edges:
      - {type: RELATES, from: {label: Package, key: source}, to: {label: Package, key: target}}
