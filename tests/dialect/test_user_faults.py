"""What people report against other loaders, with neo4j-admin's headers.

The faults of memory, open files, a full disk and a cancelled import are in test_resources.py, and
those of a round trip in test_export.py.
"""
import json

import pytest

from harness import says

N = "--nodes=n.csv"
R = "--relationships=R=r.csv"
ENDS = ":START_ID,:END_ID\n"


def values(folder, rows, *flags, kind="string"):
    return [row.get("v") for row in folder.load(N, *flags, n=f":ID,v:{kind}\n{rows}").rows]


def test_a_backslash_is_plain_unless_asked(folder):
    assert values(folder, 'a,"C:\\tmp\\"\n') == ["C:\\tmp\\"]
    says(folder.fail(N, n=':ID,v\nb,"say \\"hi\\""\n'), "n.csv:2", "--legacy-style-quoting")


def test_quoting_can_be_turned_off(folder):
    text = ':ID\tv\na\t"Heroes" (live)\n'
    says(folder.fail(N, "--delimiter=TAB", n=text), "n.csv:2", "--quote=none")
    assert folder.load(N, "--delimiter=TAB", "--quote=none").rows == [{"v": '"Heroes" (live)'}]


def test_a_large_field_loads_and_an_open_quote_is_located(folder):
    assert values(folder, f'a,"{"x" * (5 << 20)}"\n') == ["x" * (5 << 20)]
    says(folder.fail(N, n=':ID,v\na,"oops\nb,x\n'), "n.csv:2", "quote")


def test_every_file_of_a_group_may_have_a_byte_order_mark(folder):
    graph = folder.load("--nodes=a.csv,b.csv", a='\ufeff"id:ID",name\n1,x\n', b="\ufeff2,y\n")
    assert graph.rows == [{"id": "1", "name": "x"}, {"id": "2", "name": "y"}]


def test_bytes_that_are_not_text_are_located(folder):
    text = b':ID,v\na,caf\xe9\nb,x\0y\nc,"5,6"\n'
    says(folder.fail(N, n=text), 'n.csv:2: column "v"', "--input-encoding", "n.csv:3", "NUL")
    assert folder.load(N, "--max-bad-rows=2").rows == [{"v": "5,6"}]


def test_a_header_read_as_one_column_names_the_delimiter(folder):
    files = {"n": "id:ID\na\n", "r": ":START_ID\t:END_ID\na\ta\n"}
    says(folder.fail(N, R, "--delimiter=,", **files), "r.csv:1", "one column", "--delimiter=TAB")
    assert folder.load(N, R).links() == [("a", "R", "a")]


def test_a_data_file_s_own_header_is_not_data(folder):
    files = {"h": "id:ID,n:int\n", "a": "id,n\nx,1\n", "b": "key,count\ny,2\n"}
    assert folder.load("--nodes=h.csv,a.csv", **files).rows == [{"id": "x", "n": 1}]
    assert len(folder.load("--nodes=h.csv,a.csv,b.csv", "--skip-lines=1").rows) == 2


def test_python_s_true_is_true_and_maybe_is_an_error(folder):
    assert values(folder, "a,True\n", kind="boolean") == [True]
    says(folder.fail(N, n=":ID,ok:boolean\nb,maybe\n"), "n.csv:2", '"maybe"')


def test_an_empty_array_can_be_written(folder):
    assert values(folder, 'a,\nb,""\n', kind="string[]") == [None, None]
    assert values(folder, 'a,\nb,""\n', "--keep-empty-arrays", kind="string[]") == [None, []]


def test_a_null_marker_counts_only_without_quotes(folder):
    assert values(folder, 'a,\\N\nb,"\\N"\n', "--null-marker=\\N") == [None, "\\N"]


def test_nothing_is_guessed(folder):
    rows = folder.load(N, n="id:ID,s\n007,null\n7,true\n").rows
    assert rows == [{"id": "007", "s": "null"}, {"id": "7", "s": "true"}]


def test_a_number_error_has_its_place(folder):
    assert values(folder, "a,41\n", kind="int") == [41]
    says(
        folder.fail(N, n=":ID,age:int\na,3\nb,old\n"), 'n.csv:3: column "age', '"old" is not an int'
    )


def test_a_collision_has_both_places(folder):
    says(
        folder.fail("--nodes=n1.csv", "--nodes=n2.csv", n1=":ID\nx\n", n2=":ID\ny\nx\n"),
        "n1.csv:2",
        "n2.csv:3",
    )


@pytest.mark.threads
def test_long_keys_are_found_with_any_threads(folder):
    ids = [f"{i:015}".ljust(15 + i % 86, "k") for i in range(20000)]
    folder.write_all(
        {
            "n": ":ID\n" + "\n".join(ids),
            "r": ENDS + "\n".join(map(",".join, zip(ids, ids[1:] + ids[:1]))),
        }
    )
    digests = set()
    for threads in (1, 2, 7):
        assert len(folder.load(N, R, f"--threads={threads}").edges) == len(ids)
        digests.add(folder.info()["digest"])
    assert len(digests) == 1


def test_a_missing_end_is_named_as_written(folder):
    message = folder.fail(
        N, R, n=":ID(People)\na\nb\n", r=":START_ID(People),:END_ID(People)\na,b \n"
    )
    says(message, "r.csv:2", "END_ID", "People", '"b "')


def test_the_id_on_the_wrong_column_gets_a_warning(folder):
    folder.load(N, R, "--skip-bad-relationships", n="name:ID,key\nAnn,1\n", r=ENDS + "1,1\n")
    says(folder.stderr, "warning: r.csv: 1 edge in 1 row left out", '"key"')
    assert folder.summary["sources"][1]["bad_rows"] == 1


def test_two_id_spaces_in_one_header_are_refused(folder):
    says(folder.fail(N, n="isbn:ID(I),sku:ID(S)\n1,k\n"), "n.csv:1", "one id space")


def test_ids_that_are_no_properties_still_lead_both_ways(folder):
    folder.load("--nodes=P=n.csv", R, n=":ID\n900\n17\n", r=ENDS + "900,17\n")
    says(folder.run("get", "store.gk", "P", "900").stdout, '-R-> P "17"')


def test_a_bare_edge_list(folder):
    says(folder.fail(R, r=ENDS + "ann,bo\nbo,cy\n"), "--create-missing-nodes")
    graph = folder.load_both(R, "--create-missing-nodes")
    assert (len(graph.vertices), len(graph.edges)) == (3, 2)


def test_a_row_wider_than_its_header_has_both_widths(folder):
    message = folder.fail(
        N, "--relationships=r.csv", n="~id\na\nb\n", r="~id,~from,~to\ne1,a,b,0.5\n"
    )
    says(message, "r.csv:2", "4 fields", "3")


def test_one_run_lists_every_bad_row(folder):
    text = ':ID,n:int\na,x\nb,1\nc,2,3\nd,"4"5\ne,6\n'
    says(folder.fail(N, n=text), "n.csv:2", "n.csv:4", "n.csv:5")
    assert len(folder.load(N, "--max-bad-rows=all", "--rejects=bad").rows) == 2
    assert [json.loads(line)["line"] for line in folder.read("bad").splitlines()] == [2, 4, 5]
