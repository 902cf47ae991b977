"""A second reader of the store format, written from docs/format.md and sharing no code."""
import bisect
import datetime
import itertools
import json
import math
import re
import struct

import lmdb
import xxhash
import zstandard

TYPES = "string int float bool date datetime time localtime localdatetime duration point json"
CODES = {name: code for code, name in enumerate(TYPES.split(), 1)}
STRING, INT, FLOAT, BOOL, DATE, DATETIME, TIME, LOCAL_TIME, LOCAL, DURATION, POINT, JSON = range(
    1, 13
)
CLOCKS = (DATETIME, TIME, LOCAL_TIME, LOCAL)
LABEL, LIST = 63, 64
SYSTEMS = {7203: "cartesian", 9157: "cartesian-3d", 4326: "wgs-84", 4979: "wgs-84-3d"}
WORD = 2**64


def type_name(code):
    return "label" if code == LABEL else TYPES.split()[code % LIST - 1] + "[]" * (code > LIST)


def unzigzag(n):
    return n >> 1 ^ -(n & 1)


def zigzag(n):
    return 2 * n if n >= 0 else -2 * n - 1


def hash64(data, seed=0):
    return xxhash.xxh3_64_intdigest(data, seed % WORD)


class Cursor:
    """It adds each encoding that it meets to `met`, and with its type to `met_types`."""

    def __init__(self, data, met=None):
        self.data, self.at, self.met = data, 0, set() if met is None else met
        self.met_types = set()

    def take(self, size):
        self.at += size
        assert self.at <= len(self.data)
        return self.data[self.at - size : self.at]

    def rest(self):
        return self.take(len(self.data) - self.at)

    def more(self):
        return self.at < len(self.data)

    def byte(self):
        return self.take(1)[0]

    def varint(self):
        byte = self.byte()
        return byte if byte < 128 else byte - 128 + (self.varint() << 7)

    def sized(self):
        return self.take(self.varint())

    def packed(self, count):
        base, width = unzigzag(self.varint()), self.byte()
        self.met.add(f"width {width}" if width in (0, 56, 64) else "width between")
        data = self.take((count * width + 7) // 8)
        starts = [divmod(i * width, 8) for i in range(count)]
        words = [int.from_bytes(data[byte : byte + 8], "little") >> bit for byte, bit in starts]
        return [base + word % 2**width for word in words]

    def tag(self):
        return 0 if self.data[self.at] else self.take(2)[1]

    def bitmap(self, size):
        bits = int.from_bytes(self.take((size + 7) // 8), "little")
        return [at for at in range(size) if bits >> at & 1]

    def ascending(self, count, content):
        start, base = self.at, unzigzag(self.varint())
        is_bitmap = self.byte() == 255
        self.met.add(f"{'bitmap' if is_bitmap else 'packed'} of {content}")
        if is_bitmap:
            return [base + at for at in self.bitmap(self.varint())]
        self.at = start
        return self.packed(count)

    def blob(self, content):
        compressed, data = self.byte(), self.rest()
        self.met.add(f"{'zstd' if compressed else 'raw'} {content}")
        return zstandard.ZstdDecompressor().decompress(data) if compressed else data


def date_text(days):
    return (datetime.date(1970, 1, 1) + datetime.timedelta(days)).isoformat()


def clock_text(code, seconds, nanos, offset, zone):
    local = datetime.datetime(1970, 1, 1) + datetime.timedelta(seconds=seconds + offset)
    text = (local.time() if code in (TIME, LOCAL_TIME) else local).isoformat()
    text += f".{nanos:09}".removesuffix("000").removesuffix("000").removesuffix(".000")
    if code in (DATETIME, TIME):
        sign = "-" if offset < 0 else "+"
        text += f"{sign}{abs(offset) // 3600:02}:{abs(offset) // 60 % 60:02}" if offset else "Z"
    return text + (f"[{zone}]" if zone else "")


def duration_text(months, days, seconds, nanos):
    """For a duration that has some of every unit, and only its days below zero."""
    clock = f"{seconds // 3600}H{seconds // 60 % 60}M{seconds % 60}.{nanos:09}".rstrip("0")
    return f"P{months // 12}Y{months % 12}M{days}DT{clock}S"


def real(bits):
    (number,) = struct.unpack("<d", bits)
    return number if math.isfinite(number) else json.dumps(number)


def point_map(srid, axes):
    names = ["longitude", "latitude", "height"] if srid in (4326, 4979) else "xyz"
    return {"crs": SYSTEMS[srid], **dict(zip(names, axes[: 2 + (srid in (9157, 4979))]))}


def whole(code, n):
    return {INT: int, BOOL: bool, DATE: date_text}[code](n)


def value_of(code, payload):
    """A payload's value, as the JSON export has it."""
    cursor = Cursor(payload)
    if code & LIST:
        items = []
        while cursor.more():
            items.append(value_of(code - LIST, cursor.sized()))
        return items
    if code == STRING:
        return payload.decode()
    if code == FLOAT:
        return real(payload)
    if code == JSON:
        return json.loads(payload)
    if code in CLOCKS:
        instant = unzigzag(cursor.varint()), cursor.varint(), unzigzag(cursor.varint())
        return clock_text(code, *instant, cursor.rest()[:-1].decode())
    if code == DURATION:
        return duration_text(*(unzigzag(cursor.varint()) for _ in range(3)), cursor.varint())
    if code == POINT:
        return point_map(cursor.varint(), [x for x, in struct.iter_unpack("<d", cursor.rest())])
    return whole(code, unzigzag(int.from_bytes(payload, "little")))


def varint_of(n):
    return bytes([n]) if n < 128 else bytes([n % 128 + 128]) + varint_of(n >> 7)


def whole_payloads(numbers):
    return [zigzag(n).to_bytes(8, "little").rstrip(b"\0") for n in numbers]


def decimal_payloads(numbers, scale):
    return [struct.pack("<d", float(n) / 10.0**scale) for n in numbers]


def split(data, sizes):
    cursor = Cursor(data)
    parts = [cursor.take(size) for size in sizes]
    assert not cursor.more()
    return parts


def lengths(ends):
    return [end - start for start, end in zip([0] + ends, ends)]


def plain_column(code, count, row_count, body):
    """Returns the rows that have it, and their payloads."""
    body.met_types.add(("plain", type_name(code)))
    gaps = body.packed(count) if count < row_count else [0] * count
    rows = [passed + i for i, passed in enumerate(itertools.accumulate(gaps))]
    if code == LABEL:
        return rows, [b""] * count
    if code in (INT, BOOL, DATE):
        return rows, whole_payloads(body.packed(count))
    if code == FLOAT and (scale := body.byte()) != 255:
        body.met.add(f"scale {scale}" if scale in (0, 15) else "scale between")
        return rows, decimal_payloads(body.packed(count), scale)
    sizes = [8] * count if code == FLOAT else body.packed(count)
    return rows, split(body.blob("floats" if code == FLOAT else "payloads"), sizes)


def integers(body, count):
    unit, segmented = body.varint(), body.byte()
    body.met.update(["segments" if segmented else "no segments"], ["unit"] * (unit != 1))
    numbers = [] if segmented else body.packed(count)
    for length in lengths(body.packed(-(-count // 128))) if segmented else []:
        numbers += Cursor(body.take(length)).packed(min(128, count - len(numbers)))
    return [(n * unit + 2**63) % WORD - 2**63 for n in numbers]


def sizes_of(body, count):
    sizes, sums = body.packed(count), body.packed(-(-count // 32))
    assert lengths(sums) == [sum(sizes[at : at + 32]) for at in range(0, count, 32)]
    return sizes


def decimals(body, count):
    scale = body.byte()
    payloads = decimal_payloads(integers(body, count), scale)
    for place in body.packed(body.varint()):
        body.met.add("exceptions")
        payloads[place] = body.take(8)
    return payloads


def frames(body, count):
    stored, number = body.sized(), body.varint()
    ends, blobs = body.packed(number), split(stored, lengths(body.packed(number)))
    parts = [Cursor(blob, body.met).blob("frame") for blob in blobs]
    assert list(map(len, parts)) == lengths(ends)
    body.met.update(["several frames"] * (number > 1))
    return split(b"".join(parts), sizes_of(body, count))


def symbols(body, count):
    table = [body.take(size) for size, number in enumerate(body.take(8), 1) for _ in range(number)]

    def meaning(code):
        body.met.update(["escapes"] * (len(code[0]) == 2))
        return code[0][1:] or table[code[0][0]]

    values = split(body.sized(), sizes_of(body, count))
    return [re.sub(rb"(?s)\xff.|.", meaning, codes) for codes in values]


def times(body, count):
    fields = [integers(body, count) for _ in range(3)]
    zones = array(body, STRING, count, " of zones") if body.byte() else [b""] * count
    return [
        varint_of(zigzag(seconds)) + varint_of(nanos) + varint_of(zigzag(offset)) + zone
        for seconds, nanos, offset, zone in zip(*fields, zones)
    ]


def lists(body, code, count):
    sizes = sizes_of(body, count)
    body.met.update(["no items"] * (not any(sizes)))
    items = iter(array(body, code - LIST, sum(sizes), " of items") if any(sizes) else [])
    return [
        b"".join(varint_of(len(item)) + item for item in itertools.islice(items, size))
        for size in sizes
    ]


def order_of(code, payload):
    """Something that sorts as the value does in a range or a dictionary."""
    word = int.from_bytes(payload, "little")
    if code == FLOAT:
        return ~word % WORD if word >> 63 else word + 2**63
    return unzigzag(word) if code in (INT, BOOL, DATE) else payload


def dictionary(body, code, count):
    number, places = body.varint(), integers(body, count)
    entries = array(body, code, number, " of entries")
    assert entries == sorted(set(entries), key=lambda entry: order_of(code, entry))
    return [entries[place] for place in places]


def array(body, code, count, role=""):
    """Returns the payloads."""
    encodings = {
        "integers": lambda: whole_payloads(integers(body, count)),
        "decimals": lambda: decimals(body, count),
        "singles": lambda: [
            struct.pack("<d", x) for x in struct.unpack(f"<{count}f", body.take(4 * count))
        ],
        "doubles": lambda: [body.take(8) for _ in range(count)],
        "frames": lambda: frames(body, count),
        "symbols": lambda: symbols(body, count),
        "times": lambda: times(body, count),
        "lists": lambda: lists(body, code, count),
        "dictionary": lambda: dictionary(body, code, count),
    }
    name, read = list(encodings.items())[body.byte() - 1]
    body.met.add(name + role)
    body.met_types.add((name, type_name(code)))
    return read()


def range_of(code, payloads):
    """Returns the bytes of a column's range."""
    if code in CLOCKS:
        code, payloads = INT, whole_payloads(unzigzag(Cursor(p).varint()) for p in payloads)
    ends = [pick(payloads, key=lambda payload: order_of(code, payload)) for pick in (min, max)]
    if code in (INT, BOOL, DATE):
        return b"".join(varint_of(int.from_bytes(end, "little")) for end in ends)
    if code == STRING:
        return b"".join(bytes([len(end)]) + end for end in (e[:16].rstrip(b"\0") for e in ends))
    return b"".join(ends) if code == FLOAT else b""


def tagged_rows(count, row_count, body):
    if count == row_count:
        return range(count)
    is_bitmap = body.byte()
    body.met.add("bitmap of rows" if is_bitmap else "list of rows")
    if not is_bitmap:
        return body.packed(count)
    rows, starts = body.bitmap(row_count), range(0, row_count, 256)
    assert body.packed(len(starts)) == [bisect.bisect_left(rows, start) for start in starts]
    return rows


def tagged_column(code, count, row_count, body):
    """Returns the rows that have it, and their payloads."""
    rows = tagged_rows(count, row_count, body)
    if code == LABEL:
        body.met.add("tagged label")
        return rows, [b""] * count
    start = body.at
    for _ in range(2 * (code in (STRING, INT, FLOAT, BOOL, DATE, *CLOCKS))):
        {STRING: body.sized, FLOAT: lambda: body.take(8)}.get(code, body.varint)()
    stored_range, payloads = body.data[start : body.at], array(body, code, count)
    assert stored_range == range_of(code, payloads)
    return rows, payloads


def key_part(cursor, code, last):
    if code == STRING and last:
        return cursor.rest().decode()
    if code == STRING:
        text = cursor.take(cursor.data.index(b"\0\0", cursor.at) + 2 - cursor.at)
        return text[:-2].replace(b"\0\xff", b"\0").decode()
    if code == JSON:
        return json.loads(key_part(cursor, STRING, last))
    if code == DURATION:
        return duration_text(*(key_part(cursor, INT, False) for _ in range(4)))
    if code == POINT:
        srid = key_part(cursor, INT, False)
        return point_map(srid, [key_part(cursor, FLOAT, False) for _ in range(3)])
    word = int.from_bytes(cursor.take(8), "big")
    if code == FLOAT:
        return real(struct.pack("<Q", word - 2**63 if word >> 63 else ~word % WORD))
    if code in CLOCKS:
        nanos, offset = struct.unpack(">II", cursor.take(8))
        zone = key_part(cursor, STRING, False)
        return clock_text(code, word - 2**63, nanos, offset - 86400, zone)
    return whole(code, word - 2**63)


def key_chunk(chunk):
    tag, count = chunk.tag(), chunk.varint()
    chunk.met.add(["untagged keys", "keys as numbers", "keys as strings"][tag])
    assert tag or chunk.varint() == 0
    keys = [chunk.sized()]
    if tag == 1:
        first, gap = int.from_bytes(keys[0], "big"), chunk.varint()
        numbers = [first + i * gap + distance for i, distance in enumerate(chunk.packed(count))]
        return [(number % WORD).to_bytes(8, "big") for number in numbers]
    endings = [chunk.sized() for _ in range(chunk.byte() if tag else 0)]
    restarts = (count - 1) // 16 if tag else 0
    offsets = struct.unpack(f"<{restarts}I", chunk.take(4 * restarts))
    chunk.met.update(["endings"] * bool(endings), ["restarts"] * bool(offsets))
    start = chunk.at
    for i in range(1, count):
        is_restart = tag and i % 16 == 0
        assert not is_restart or chunk.at - start == offsets[i // 16 - 1]
        prefix = keys[0 if is_restart else -1][: chunk.varint()]
        number, length = divmod(chunk.byte(), 32) if endings else (0, 0)
        keys.append(prefix + chunk.sized() + (endings[number][-length:] if length else b""))
    return keys


def edge_chunk(chunk, has_id):
    """Returns the first id, and each edge's slot and other end."""
    tag, count, runs = chunk.tag(), chunk.varint(), chunk.varint()
    assert tag in (0, 1)
    first = chunk.varint() if tag and has_id else None
    buckets = chunk.varint() if tag else 0
    slots, ends = chunk.ascending(runs, "slots"), chunk.ascending(runs, "ends")
    run_of = [run for run in range(runs) for _ in range(ends[run - 1] if run else 0, ends[run])]
    ones = chunk.bitmap(count + runs * buckets) if buckets else None
    header = Cursor(chunk.data[chunk.at :])
    _, width, others = header.varint(), header.byte(), chunk.packed(count)
    for i in range(count if buckets else 0):
        others[i] += ones[i] - i - run_of[i] * buckets << width
    chunk.met.add(f"{'gaps' if buckets else 'whole' if tag else 'untagged'} neighbours")
    first = chunk.varint() if has_id and not tag else first
    return first, [slots[run] for run in run_of], others


def index_entry(cursor):
    values = []
    while cursor.at < len(cursor.data) - 8:
        code = cursor.byte()
        if code & LIST:
            values.append([key_part(cursor, code - LIST, False) for _ in iter(cursor.byte, 0)])
        else:
            values.append(key_part(cursor, code, False) if code else None)
    return values, int.from_bytes(cursor.rest(), "big")


def seal_parts(data):
    """Returns the offsets of the seal's extents and of its terms."""
    count, _, version = struct.unpack("<3Q", data[-32:-8])
    terms = len(data) - 32 - (8 + sum(struct.unpack("<HH", data[-40:-36])) if version > 1 else 0)
    return terms - 16 * count, terms


def seal_hash(data):
    size, terms = seal_parts(data)
    found = hash64(data[size:-32], size)
    for offset, length in struct.iter_unpack("<QQ", data[size:terms]):
        for at in range(offset, offset + length, 4096):
            found = hash64(data[at : at + 4096], found)
    return found


class Store:
    def __init__(self, path):
        self.met, self.met_in = set(), {}  # the encodings of the store, and of each column
        self.met_types = set()
        self.check_seal(path.read_bytes())
        self.env = lmdb.open(str(path), subdir=False, readonly=True, lock=False, max_dbs=8)
        self.met.add(f"pages of {self.env.stat()['psize']}")
        ((_, text),) = self.chunks("schema")
        self.schema = json.loads(text.rest())
        if self.schema["format"] > 1:
            self.add_connections()

    def add_connections(self):
        types, spaces = list(self.schema["edge_types"].values()), list(self.schema["key_spaces"])
        for kind in types:
            kind["connections"] = []
        for number, (_, chunk) in enumerate(self.chunks("connections")):
            self.met.update(["several chunks of connections"] * bool(number))
            tag, count = chunk.tag(), chunk.varint()
            assert tag == 1
            for key, edges in zip(chunk.packed(count), chunk.packed(count)):
                ends = {"from": spaces[key >> 16 & 65535], "to": spaces[key & 65535]}
                types[key >> 32]["connections"].append({**ends, "count": edges})

    @staticmethod
    def check_seal(data):
        expected, version, magic = struct.unpack("<QQ8s", data[-24:])
        assert version in (1, 2) and magic == b"GRAPHKLN"
        assert version == 1 or struct.unpack("<HxxI", data[-40:-32]) == (0, 1)
        assert seal_hash(data) == expected

    def chunks(self, table):
        database = self.env.open_db(table.encode(), create=False)
        with self.env.begin(database) as transaction:
            if transaction.stat(database)["branch_pages"]:
                self.met.add("branch pages")
            for number, (key, block) in enumerate(transaction.cursor()):
                count = int.from_bytes(block[-4:], "little")
                entries = list(struct.iter_unpack("<QI", block[-4 - 12 * count : -4]))
                assert struct.unpack(">QQQ", key) == (entries[-1][0], number, hash64(block))
                if number:
                    self.met.add(f"several blocks of {table}")
                if len(block) > 65536:
                    self.met.add("long block")
                start = 0
                for position, end in entries:
                    yield position, Cursor(block[start:end], self.met)
                    start = end

    def keys(self, table):
        found = {}
        for position, chunk in self.chunks(table):
            keys = key_chunk(chunk)
            found.update(enumerate(keys, position + 1 - len(keys)))
        return found

    def index_entries(self):
        """For each index: a list of (values, vertex id)."""
        entries = iter(self.keys("index").values())
        return [
            [index_entry(Cursor(next(entries))) for _ in range(index["count"])]
            for index in self.schema["indexes"]
        ]

    def cells(self, table, properties):
        """For each row: a list of (name, code, payload)."""
        found, labels = {}, list(self.schema["labels"])
        for position, chunk in self.chunks(table):
            row_count = chunk.varint()
            for _ in range(chunk.varint()):
                number, code, count = chunk.varint(), chunk.byte(), chunk.varint()
                tagged, code = divmod(code, 128)
                body = Cursor(chunk.sized())
                name = (labels if code == LABEL else self.schema[properties])[number]
                density = "sparse" if count < row_count else "full"
                self.met.add(f"{density} {'label' if code == LABEL else 'property'}")
                read = tagged_column if tagged else plain_column
                for row, payload in zip(*read(code, count, row_count, body), strict=True):
                    cell = name, code, payload
                    found.setdefault(position + 1 - row_count + row, []).append(cell)
                assert not body.more()
                self.met |= body.met
                self.met_types |= body.met_types
                self.met_in.setdefault(name, set()).update(body.met)
        return found

    def adjacency(self, table):
        """Yields (edge id, vertex, type, neighbour)."""
        types, ids = list(self.schema["edge_types"]), {}
        for id, start, kind, end in self.adjacency("out") if table == "in" else []:
            ids.setdefault((end, kind, start), []).append(id)
        for _, chunk in self.chunks(table):
            first, slots, others = edge_chunk(chunk, table == "out")
            for i, (slot, other) in enumerate(zip(slots, others)):
                edge = slot // len(types), types[slot % len(types)], other
                yield first + i if table == "out" else ids[edge].pop(0), *edge

    def raw_vertices(self):
        """Yields (id, key space's name, key space, key, cells)."""
        keys, cells = self.keys("keys"), self.cells("vertex_columns", "vertex_properties")
        for name, space in self.schema["key_spaces"].items():
            for id in range(space["first"], space["first"] + space["count"]):
                shared = [(label, LABEL, b"") for label in space["labels"]]
                yield id, name, space, keys.get(id, b""), shared + cells.get(id, [])

    def raw_edges(self):
        cells = self.cells("edge_columns", "edge_properties")
        return [(*edge[1:], cells.get(edge[0], [])) for edge in self.adjacency("out")]

    def vertices(self):
        for _, _, space, key, cells in self.raw_vertices():
            cursor, properties = Cursor(key), {}
            for part in [] if space["hidden_key"] else space["key"]:
                if not space["partial_key"] or cursor.byte():
                    properties[part["name"]] = key_part(
                        cursor, CODES[part["type"]], part is space["key"][-1]
                    )
            properties.update((n, value_of(c, p)) for n, c, p in cells if c != LABEL)
            yield [name for name, code, _ in cells if code == LABEL], properties

    def edges(self):
        for start, kind, end, cells in self.raw_edges():
            yield start, kind, end, {name: value_of(code, data) for name, code, data in cells}

    def digest(self):
        def of_cells(cells):
            return (
                sum(hash64(data, hash64(name.encode()) + code) for name, code, data in cells) % WORD
            )

        elements = []
        for id, name, space, key, cells in self.raw_vertices():
            seed = hash64(name.encode(), space["hidden_key"])
            for part in space["key"]:
                called = b"" if space["hidden_key"] else part["name"].encode()
                seed = hash64(called, seed + CODES[part["type"]])
            elements.append(struct.pack("<3Q", id, hash64(key, seed), of_cells(cells)))
        for start, kind, end, cells in self.raw_edges():
            elements.append(struct.pack("<4Q", start, end, hash64(kind.encode()), of_cells(cells)))
        hashes = [xxhash.xxh3_128_intdigest(element) for element in elements]
        return f"{sum(h >> 64 for h in hashes) % WORD:016x}{sum(hashes) % WORD:016x}"
