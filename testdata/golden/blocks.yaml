# What format1-blocks.gk.xz was built from: the parts of the format that only a larger store has,
# and the encodings that format1.gk lacks. The values repeat so that xz makes the file small. It
# never changes, and every later version must find this graph in it.
types: {n: int}
labels:
  Längd: {key: [text, n], index: [n]}
  Row: {key: n, index: [pair, [wide, n]]}
sources:
  # Keys so long that a chunk outgrows a block, and so many blocks that LMDB needs a branch page.
  - file: things.jsonl
    where: id = 'a'
    each: {n: "range(0, 3199)"}
    let: {text: "toString(1000 + n) + '\\u0000' + join([i IN range(1, 210) | 'abcdefghij'], '')"}
    vertices: [{label: Längd, properties: [text, n]}]
  - file: things.jsonl
    where: id = 'a'
    each: {n: "range(0, 4095)"}
    let:
      wide: "n % 2 * 9223372036854775807"
      fifty_six: "n % 2 * 72057594037927935"
      whole: "n % 4 - 2.0"
      tiny: "n % 2 / 1e15"
      third: "(n % 2 + 1) / 3e20"
      pair: "[n % 2, 7]"
      kind: "'Každý'"
    vertices:
      - label: Row
        properties: [n, wide, fifty_six, whole, tiny, third, pair]
        extra_labels: [{column: kind}]
  - file: things.jsonl
    where: id = 'a'
    each: {n: "range(0, 4095)", step: "range(0, 11)"}
    let: {to: "step * 256 + n % 256", wide: "CASE WHEN n < 1024 THEN step % 2 * 9223372036854775807 END"}
    edges: [{type: TO, from: {label: Row, key: n}, to: {label: Row, key: to}, properties: [wide]}]
