# What format1.gk was built from: every type, and every kind of key. That file never changes, and
# every later version must find this graph in it.
types:
  n: int
  f: float
  b: bool
  date: date
  datetime: datetime
  time: time
  localtime: localtime
  localdatetime: localdatetime
  duration: duration
  point: point
  json: json
  texts: "string[]"
  ns: "int[]"
  fs: "float[]"
  bs: "bool[]"
  dates: "date[]"
  datetimes: "datetime[]"
  times: "time[]"
  localtimes: "localtime[]"
  localdatetimes: "localdatetime[]"
  durations: "duration[]"
  points: "point[]"
  jsons: "json[]"
labels:
  Thing: {key: id, label: [Thing, Golden], index: [text, [n, date]]}
  Parts: {key: [text, n, f, b, date, datetime, time, localtime, localdatetime, duration, point, json], partial_key: true}
  Hidden: {key: id, keep_key: false, label: []}
  Number: {key: n}
  Unused: {key: id}
edge_types:
  ONCE: {unique: true}
  DAILY: {unique: [date]}
sources:
  - file: things.jsonl
    vertices:
      - {role: thing, label: Thing, except: [kinds], extra_labels: [{column: kinds}]}
      - {role: parts, label: Parts}
      - {role: hidden, label: Hidden}
      - {role: keyless, label: Keyless, properties: [mixed]}
    edges:
      - {type: ONCE, from: thing, to: parts, except: []}
      - {type: DAILY, from: hidden, to: thing, properties: [date]}
      - {type: PLAIN, from: keyless, to: keyless}
      - {type: PLAIN, from: keyless, to: keyless}
  - file: things.jsonl
    where: id = 'a'
    each: {i: "range(1, 600)"}
    let: {n: i * i, f: i / 4.0, text: "'the same words, again and again: ' + toString(i)"}
    vertices: [{role: number, label: Number, properties: [n, f, text]}]
    edges: [{type: HUB, from: {label: Thing}, to: number}]
