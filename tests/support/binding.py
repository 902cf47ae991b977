"""The builder and the tables of the shared library, through ctypes, for what speaks Arrow."""

import ctypes as c
from functools import cache

from harness import BUILD

NOT_FOUND, INVALID, BAD_DATA, SYSTEM = 2, 3, 4, 6
TYPES = (
    "string int float bool date datetime time localtime localdatetime duration point json".split()
)
MISSING = ["error", "skip", "create"]
CONFLICTS = ["error", "first", "last", "collect", "reject"]
TEXT, TEXTS, SIZE, POINTER = c.c_char_p, c.POINTER(c.c_char_p), c.c_size_t, c.c_void_p


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


Place = struct(file=c.c_char * 512, line=c.c_uint64, column=c.c_uint64)
Error = struct(
    status=c.c_int, message=c.c_char * 1024, code=c.c_int, system_error=c.c_int, place=Place
)
Options = struct(
    force=c.c_bool,
    dry_run=c.c_bool,
    threads=c.c_uint,
    memory=SIZE,
    temp_dir=TEXT,
    max_bad_rows=c.c_uint64,
    rejects=TEXT,
    tuning=TEXT,
    rest=POINTER * 32,
)
KeyPart = struct(name=TEXT, type=c.c_int)
KeySpace = struct(
    name=TEXT,
    key=c.POINTER(KeyPart),
    key_count=SIZE,
    partial_key=c.c_bool,
    labels=TEXTS,
    label_count=SIZE,
    on_conflict=c.c_int,
    hidden_key=c.c_bool,
    rest=POINTER * 32,
)
Vertices = struct(key_space=TEXT, key=TEXTS, key_count=SIZE, labels=TEXT, part=c.c_uint32)
End = struct(key_space=TEXT, key=TEXTS, key_count=SIZE, missing=c.c_int)
Edges = struct(type=TEXT, start=End, end=End, part=c.c_uint32)
TableOptions = struct(columns=TEXTS, column_count=SIZE, batch_rows=SIZE)


class Array(c.Structure):
    pass


Array._fields_ = [
    *((name, c.c_int64) for name in ["length", "null_count", "offset", "n_buffers", "n_children"]),
    ("buffers", POINTER),
    ("children", c.POINTER(c.POINTER(Array))),
]


class Failure(Exception):
    def __init__(self, error):
        super().__init__(error.message.decode())
        self.status, self.line = error.status, error.place.line


@cache
def library():
    return c.CDLL(str(BUILD / "libgraphkiln.so"))


def call(name, *arguments, of="builder"):
    error = Error()
    if getattr(library(), f"gk_{of}_{name}")(*arguments, c.byref(error)):
        raise Failure(error)


def inside(capsule, name):
    get = c.PYFUNCTYPE(POINTER, c.py_object, TEXT)(("PyCapsule_GetPointer", c.pythonapi))
    return POINTER(get(capsule, name))


def names(texts):
    return (TEXT * len(texts))(*(text.encode() for text in texts)), len(texts)


def forget_null_counts(array):
    array.null_count = -1
    for number in range(array.n_children):
        forget_null_counts(array.children[number].contents)


class Builder:
    """As a context, it finishes the store unless there has been an exception."""

    def __init__(self, path, **options):
        self.handle = POINTER()
        self.counts_nulls = True
        given = {k: v.encode() if isinstance(v, str) else v for k, v in options.items()}
        call("open", bytes(path), c.byref(Options(force=True, **given)), c.byref(self.handle))

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        try:
            if not kind:
                call("finish", self.handle, None)
        finally:
            library().gk_builder_free(self.handle)

    def declare(
        self, space, /, partial=False, on_conflict="error", labels=None, hidden=False, **key
    ):
        parts = (KeyPart * len(key))(*((n.encode(), TYPES.index(t) + 1) for n, t in key.items()))
        given = (None, 0) if labels is None else names(labels)
        rule = CONFLICTS.index(on_conflict)
        space = KeySpace(space.encode(), parts, len(key), partial, *given, rule, hidden)
        call("declare_key_space", self.handle, c.byref(space))

    def add(self, kind, columns, data):
        """A record batch goes in as one, and anything else as a stream."""
        if hasattr(data, "__arrow_c_array__"):
            schema, array = capsules = data.__arrow_c_array__()
            pointers = inside(schema, b"arrow_schema"), inside(array, b"arrow_array")
            if not self.counts_nulls:
                forget_null_counts(c.cast(pointers[1], c.POINTER(Array)).contents)
            call(f"add_{kind}_batch", self.handle, c.byref(columns), *pointers)
        else:
            capsules = data.__arrow_c_stream__()
            stream = inside(capsules, b"arrow_array_stream")
            call(f"add_{kind}_stream", self.handle, c.byref(columns), stream)

    def vertices(self, space, data, key=(), labels=None, part=0):
        columns = Vertices(space.encode(), *names(key), labels and labels.encode(), part)
        self.add("vertex", columns, data)

    def edges(self, name, data, start, end, missing="error", part=0):
        """An end is a key space, and then the columns of its key."""
        ends = [End(x[0].encode(), *names(x[1:]), MISSING.index(missing)) for x in (start, end)]
        self.add("edge", Edges(name.encode(), *ends, part), data)


class Stream:
    """A stream for one consumer, which takes it over."""

    def __init__(self):
        self.memory = (POINTER * 5)()

    def __arrow_c_stream__(self, requested_schema=None):
        new = c.PYFUNCTYPE(c.py_object, POINTER, TEXT, POINTER)(("PyCapsule_New", c.pythonapi))
        return new(self.memory, b"arrow_array_stream", None)


def table_of_query(store, text, options, table):
    reader, query = POINTER(), POINTER()
    call("open", store, c.byref(reader), of="reader")
    try:
        call("open", reader, text, SIZE(len(text)), None, c.byref(query), of="query")
        call("from_query", query, options, table, of="arrow_table")
    finally:
        library().gk_query_close(query)
        library().gk_reader_close(reader)


def streams(path, kind, name, columns=None, parts=1, batch_rows=0):
    """The parts of a table of "vertices", "edges" or a "query", after it and its store close."""
    store, table = POINTER(), POINTER()
    options = TableOptions(*((None, 0) if columns is None else names(columns)), batch_rows)
    opened = [Stream() for _ in range(parts)]
    call("open", bytes(path), c.byref(store), of="store")
    try:
        arguments = store, name.encode(), c.byref(options), c.byref(table)
        if kind == "query":
            table_of_query(*arguments)
        else:
            call(f"open_{kind}", *arguments, of="arrow_table")
    finally:
        library().gk_store_close(store)
    for part, stream in enumerate(opened):
        call("stream", table, part, parts, stream.memory, of="arrow_table")
    library().gk_arrow_table_close(table)
    return opened
