"""gk_suggest_inputs: streams, names and cancelling."""
import ctypes as c

import pyarrow as pa
import pytest
import yaml

import binding
from harness import says
from suggest.suggestions import keys
from suggest.test_typed_inputs import CUSTOMERS, IDS, orders, sizes, write

OPEN = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_void_p)
PROGRESS = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.POINTER(c.c_char_p))
Binding = binding.struct(name=c.c_char_p, open=OPEN, context=c.c_void_p, in_memory=c.c_bool)
Input = binding.struct(name=c.c_char_p, path=c.c_char_p, stream=c.POINTER(Binding))
Options = binding.struct(
    **dict(binding.Options._fields_[:-1]), progress=PROGRESS, rest=c.c_void_p * 32
)


def suggest_inputs(*inputs, in_memory=True, progress=lambda phase: True):
    """Each input is a name with a path or a table. Also gives the tables as they were opened."""
    opened = []

    def make(name, data):
        def open_stream(_, address):
            opened.append(name)
            data.to_reader(max_chunksize=30)._export_to_c(address)
            return 0

        if not isinstance(data, pa.Table):
            return Input(name and name.encode(), bytes(data))
        stream = Binding(None, OPEN(open_stream), None, in_memory)
        return Input(name.encode(), None, c.pointer(stream))

    given = (Input * len(inputs))(*(make(*one) for one in inputs))
    options = Options(progress=PROGRESS(lambda _, now: progress(now[0].decode())))
    text = c.c_char_p()
    arguments = given, c.c_size_t(len(inputs)), None, c.byref(options), c.byref(text), None
    binding.call("inputs", *arguments, of="suggest")
    return text.value.decode(), opened


@pytest.mark.parametrize("in_memory", [True, False])
def test_streams_are_opened_once_and_sources_have_the_callers_names(folder, in_memory):
    write(folder, "x.parquet", orders(IDS[:40] * 2 + [5]))
    text, opened = suggest_inputs(
        ("customers", CUSTOMERS[:50]),
        ("orders", folder.path / "x.parquet"),
        ("customers", CUSTOMERS[50:]),
        in_memory=in_memory,
    )
    assert opened == ["customers", "customers"]
    says(text, "name: customers # 100 rows", "1 of 81 references dangle")
    sources = yaml.safe_load(text)["sources"]
    assert [(one["name"], "file" in one) for one in sources] == [
        ("customers", False),
        ("orders", True),
    ]
    folder.write("mapping.yaml", text)
    write(folder, "y.parquet", CUSTOMERS)
    folder.run("build", "mapping.yaml", "--bind=customers=y.parquet", "-o", "store.gk")
    assert keys(folder) == {"Customer": ["id"], "Order": ["id"]} and sizes(folder) == (182, 81)


def test_inputs_with_one_name_must_be_alike(folder):
    folder.write("a.csv", "id\n1\n")
    with pytest.raises(binding.Failure, match='inputs named "a" differ'):
        suggest_inputs(("a", CUSTOMERS), ("a", folder.path / "a.csv"))


def test_every_phase_can_be_cancelled(folder):
    write(folder, "orders.parquet", orders(IDS))
    inputs, phases = [("customers", CUSTOMERS), (None, folder.path / "orders.parquet")], {}
    suggest_inputs(*inputs, progress=lambda phase: phases.setdefault(phase, True))
    assert len(phases) > 3
    for last in phases:
        with pytest.raises(binding.Failure, match="cancelled"):
            suggest_inputs(*inputs, progress=lambda phase: phase != last)
