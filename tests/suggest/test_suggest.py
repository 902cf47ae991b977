"""A suggested mapping builds as it stands, and says what it is unsure of."""
import gzip

import pytest

from harness import BUILD, ROOT, says
from suggest.suggestions import doubts, keys, links, suggest


def test_types_come_from_all_rows(folder):
    rows = "".join(
        f"{n},{n},7,1,{n}.5,true,2014-02-03,2014-02-03T10:00Z,4,01/02/2014,01/02/2014,NA,1\n"
        for n in range(500)
    )
    text = suggest(
        folder,
        things="id,late,agent,long,x,ok,day,at,n,dmy,either,gap,whole\n"
        + rows
        + "500,x,007,12345678901234567890,1e-3,False,3 Feb 2014,2014-02-03,"
        + "\\N,13/02/2014,02/03/2014,5,2.5\n",
    )
    types = {
        name: list(kinds)
        for name, kinds in folder.info()["key_spaces"]["Thing"]["properties"].items()
    }
    assert types == {
        "late": ["string"],
        "agent": ["string"],
        "long": ["string"],
        "x": ["float"],
        "ok": ["bool"],
        "day": ["date"],
        "at": ["datetime"],
        "n": ["int"],
        "dmy": ["date"],
        "either": ["string"],
        "gap": ["int"],
        "whole": ["float"],
    }
    says(text, 'Unsure: "either" is left as text', "date_format", "file: things.csv")


def test_a_marker_stays_where_it_looks_like_the_other_values(folder):
    suggest(folder, t="id,country,n\n1,NA,NA\n2,FR,5\n")
    assert folder.graph().rows[0] == {"id": 1, "country": "NA"}


def test_a_shop(folder):
    suggest(
        folder,
        customers="id,name,age\n"
        + "".join(f"{n},Customer {n},{20 + n % 9}\n" for n in range(1, 60)),
        products="sku,title,price\n" + "".join(f"P-{n},Thing {n},{n}.50\n" for n in range(30)),
        orders="order_id,customer_id,placed\n"
        + "".join(f"{n},{n % 50 + 1},2020-01-01\n" for n in range(1, 90)),
        order_items="order_id,item,quantity\n"
        + "".join(f"{n % 80 + 1},P-{n % 30},{n % 4 + 1}\n" for n in range(200)),
    )
    assert keys(folder) == {"Customer": ["id"], "Product": ["sku"], "Order": ["order_id"]}
    assert links(folder) == {
        ("Order", "HAS_CUSTOMER", "Customer"),
        ("Order", "HAS_ITEM", "Product"),
    }


def test_the_key_is_the_column_that_others_refer_to(folder):
    suggest(
        folder,
        airports="id,iata,city\n1,AAA,x\n2,BBB,y\n3,CCC,y\n",
        routes="src,dst,km\nAAA,BBB,1\nBBB,CCC,2\n",
    )
    assert keys(folder) == {"Airport": ["iata"]} and links(folder) == {
        ("Airport", "ROUTE", "Airport")
    }


def test_an_edge_file_with_plain_names(folder):
    text = suggest(
        folder, people="id,name\n1,a\n2,b\n3,c\n", knows="p,q,since\n1,2,2020\n2,3,2021\n"
    )
    assert links(folder) == {("Person", "KNOWS", "Person")}
    says(doubts(text), '"p" is taken to refer to Person')


def test_a_table_that_refers_to_itself(folder):
    suggest(folder, staff="id,name,manager_id,floor\n1,a,,1\n2,b,1,2\n3,c,1,2\n")
    assert folder.graph().links() == [(2, "HAS_MANAGER", 1), (3, "HAS_MANAGER", 1)]


def test_dangling_and_absent_references_are_counted(folder):
    text = suggest(
        folder,
        users="user_id\n1\n2\n3\n",
        follows="from_user,to_user\n1,2\n2,3\n3,1\n3,9\n1,9\n2,\n",
    )
    says(
        text,
        "# 2 of 5 references dangle",
        "key: to_user, missing: create",
        '# 1 row has no "to_user"',
    )
    assert folder.counts() == {"User": 4, "FOLLOWS": 5}


@pytest.mark.parametrize(
    "header, expected",
    [
        ("source,target,w", {("Node", "LINKS", "Node")}),
        ("user_id,movie_id,w", {("User", "LINKS", "Movie")}),
    ],
)
def test_a_bare_edge_list(folder, header, expected):
    suggest(folder, links=f"{header}\na,b,1\nb,c,1\na,c,2\n")
    assert links(folder) == expected


def test_a_repeated_key_is_said(folder):
    text = suggest(folder, t="id,v\n" + "".join(f"{n},{n % 7}\n" for n in range(5000)) + "17,99\n")
    says(text, "keys repeat, with 1 differing value,", "on_conflict: first")


def test_parts_titles_headerless_files_and_odd_names(folder):
    text = suggest(
        folder,
        **{
            "logs-1": "Report\nid;x\n1;1,5\n",
            "logs-2": gzip.compress(b"Report\nid;x\n2;2,5\n"),
            "bare": "1,a,2.5\n2,b,3.5\n",
            "odd: #[x]": 'id,"a\u2028b: #",n,n\n1,01/02/2003,3,4\n',
            "empty": "",
        },
    )
    assert folder.counts() == {"Log": 2, "Bare": 2, "OddX": 1, "Empty": 0}
    says(text, "skip: 1", "header: [column_1, column_2, column_3]", "n, n_4]")


def test_bad_rows_are_pointed_out(folder):
    folder.write("t.csv", "id,v\n1,a\n2,b,c\n3,d\n")
    says(
        folder.run("suggest", "t.csv").stdout,
        "1 bad row",
        "t.csv:3: the row",
        "file: t.csv",
    )


def test_the_demo(folder):
    folder.write(
        "mapping.yaml", folder.run("suggest", *(ROOT / "testdata/demo").glob("*.csv")).stdout
    )
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    assert links(folder) == {("Port", "CROSSINGS", "Port"), ("Ship", "HAS_HOME_PORT", "Port")}


@pytest.mark.parametrize(
    "workload, expected",
    [("papers", {("Author", "WROTE", "Paper")}), ("social", {("User", "FOLLOWS", "User")})],
)
def test_the_workloads_get_the_digests_of_their_own_mappings(folder, workload, expected):
    folder.shell(
        f"{BUILD}/tools/bench/workload {workload} . 0.003; "
        f"cp {ROOT}/tools/bench/mappings/{workload}.yaml own.yaml"
    )
    suggest(folder)
    folder.run("build", "own.yaml", "-o", "own.gk")
    assert links(folder) == expected and folder.info()["digest"] == folder.info("own.gk")["digest"]


def test_small_numbers_that_overlap_by_chance_are_no_references(folder):
    suggest(
        folder,
        movies="movieId\n" + "".join(f"{i}\n" for i in range(1, 51)),
        ratings="userId,movieId\n" + "".join(f"{i % 20 + 1},{i % 50 + 1}\n" for i in range(90)),
        studios="id,movies\n1,4\n2,9\n",
    )
    assert folder.counts() == {"Movie": 50, "User": 20, "Studio": 2, "RATED": 90}


def test_a_first_line_of_values_is_not_lost_as_a_header(folder):
    says(suggest(folder, pairs="ann,bo\nbo,cy\ncy,ann\nann,cy\n"), "# 4 rows", "header: [")


@pytest.mark.parametrize(
    "name, advice",
    [("mapping.yaml", "is a mapping"), ("a.gk", "is a store")],
)
def test_other_files_are_refused_by_the_name_that_was_given(folder, name, advice):
    folder.write(name, '{"id": 1}\n')
    says(folder.run("suggest", name, code=1).stderr, f"graphkiln: {name} ", advice)


def test_measures_are_no_references_whatever_their_little_words(folder):
    text = suggest(
        folder,
        parts="id,units_in_stock,vitamin_a,ages_from_year,clerk_id\n"
        + "".join(f"{i},{i * 7 % 30},{i % 9},{i % 5},{i % 4 + 1}\n" for i in range(1, 31)),
        bins="id\n1\n2\n3\n4\n",
        shifts="crew,start_time,end_time\nred,08:00,16:00\nred,16:00,23:00\n",
        sightings="origin,height_in_feet\nnorth,10\nnorth,30\n",
    )
    assert folder.counts() == {"Part": 30, "Bin": 4, "Shift": 2, "Sighting": 2}
    assert [line for line in doubts(text).splitlines() if "clerk_id" not in line] == []


def test_one_value_in_common_is_no_reference(folder):
    suggest(folder, settings="language,theme\nde,dark\n", shops="id,speaks\n1,de\n2,de\n")
    assert links(folder) == set()


def test_rows_that_end_early_by_habit(folder):
    text = suggest(folder, trees="tag,planted,felled\n1.1,1990\n1.2,1991\n2,1992,2020\n3,1993\n")
    says(text, "Unsure: 3 rows end early")
    assert sorted((row["tag"], row.get("felled")) for row in folder.graph().rows) == [
        (1.1, None),
        (1.2, None),
        (2.0, 2020),
        (3.0, None),
    ]


def test_one_row_that_ends_early_is_bad(folder):
    folder.write("t.csv", "id,v,w\n1,a,b\n2,c,d\n3,e")
    says(folder.run("suggest", "t.csv").stdout, "1 bad row", "t.csv:4")


def test_a_few_values_that_keep_a_column_from_its_type_are_quoted(folder):
    rows = "".join(f"{n},{n}.5,2014-02-0{n},n{n},{n}\n" for n in range(1, 9))
    text = suggest(
        folder, boats=f"id,length,built,name,zip\n0,m,,7,01\n{rows}9,#DIV/0!,soon,8,02\n"
    )
    says(
        text,
        '"length" is left as text because of "m" and 1 more. Its other values are floats',
        '"built" is left as text because of "soon". Its other values are dates',
    )
    assert text.count("left as text") == 2
    assert folder.graph().rows[1]["length"] == "1.5"


def test_keys_and_references_that_pandas_wrote_as_floats(folder):
    suggest(
        folder,
        customers="id,name,credit\n1.0,Ada,1.0\n2.0,Bo,2.0\n3.0,Cy,3.0\n",
        orders="id,customer_id\n10,1.0\n11,\n12,3.0\n",
    )
    assert keys(folder) == {"Customer": ["id"], "Order": ["id"]}
    assert links(folder) == {("Order", "HAS_CUSTOMER", "Customer")}
    assert repr(folder.graph().rows[0]) == repr({"id": 1, "credit": 1.0, "name": "Ada"})
    assert len(folder.graph().rows) == 6


def suggested(folder, name, values):
    """The comments on a column, and its values in the store."""
    rows = "".join(f'{n},"{value}"\n' for n, value in enumerate(values))
    text = suggest(folder, things=f"id,{name}\n{rows}")
    return doubts(text), [row[name] for row in folder.graph().rows]


@pytest.mark.parametrize(
    "name, values, comment",
    [
        ("invoice", ["2024-001", "2024-045"], None),
        ("build", ["2024.1.15", "2024.2.1"], "may be a date:"),
        ("part_no", ["1001-01-02", "1001-01-03"], "may be a date:"),
        ("code", ["250.1", "250.10"], "may be a float:"),
        ("zip", ["90210.0", "10001.0"], None),
        ("host", ["192.168.100.200", "10.100.100.100"], None),
        ("well", ["12E45", "3E10"], None),
        ("amount", ["99999999999999.99", "1.5"], "if its last digits may change"),
        ("at", ["1709287200.1234567", "1709287200.1234568"], "if its last digits may change"),
        ("grade", ["T", "F", "N"], "may be a bool"),
        ("province", ["ON", "NO"], "may be a bool"),
        ("n", ["no", "1", "2", "3"], 'because of "no"'),
        ("n", ["x"] * 10 + [str(n) for n in range(100)], 'because of "x" and 9 more'),
    ],
)
def test_what_only_looks_typed_stays_text(folder, name, values, comment):
    comments, stored = suggested(folder, name, values)
    assert stored == values
    assert comment in comments if comment else not comments


@pytest.mark.parametrize(
    "values, expected",
    [
        (["0.30000000000000004", "0.100000000000000000"], [0.1 + 0.2, 0.1]),
        (["1.000000000000000056e-01", "2e+3"], [0.1, 2000.0]),
        (["1.234,50", "999,25"], [1234.5, 999.25]),
        (["1,234,567.5", "12"], [1234567.5, 12.0]),
        (["NaN", "-inf", "1.5"], ["NaN", "-Infinity", 1.5]),
        (["Y", "n"], [True, False]),
        (["FALSE", "false"], [False, False]),
    ],
)
def test_what_surely_is_typed_gets_no_comment(folder, values, expected):
    assert repr(suggested(folder, "x", values)) == repr(("", expected))


def test_a_time_without_an_offset_is_not_given_one(folder):
    suggest(folder, t="id,a,b\n1,2024-03-01 10:00,2024-03-01 10:00Z\n2,2024-03-02,2024-03-02\n")
    properties = folder.info()["key_spaces"]["T"]["properties"]
    assert [list(properties[name]) for name in "ab"] == [["localdatetime"], ["datetime"]]


def test_invoice_numbers_are_keys(folder):
    suggest(
        folder,
        invoices="invoice_no,total\n2024-001,1\n2024-002,1\n2024-045,7\n",
        payments="id,invoice_no\n1,2024-001\n2,2024-045\n",
    )
    assert links(folder) == {("Payment", "HAS_INVOICE", "Invoice")}


@pytest.mark.parametrize(
    "users, posts, likes, linked",
    [
        ("1 2 3", "1.00 3.00 2.00", "1 3 3", True),
        ("1.0 2.0 x", "1.0 2.0 2.0", "1.0 x x", True),
        ("1 2 3", "1.0 3.0 2.0", "1 guest 3", False),
        ("1 2 admin", "1.0 2.0 2.0", "1 2 2", False),
        ("1 2 3", "1.0 unknown 2.0", "1 2 2", False),
    ],
)
def test_a_reference_with_a_zero_fraction_is_linked_only_where_it_will_be_found(
    folder, users, posts, likes, linked
):
    def table(header, values):
        return f"{header}\n" + "".join(f"{n},{value}\n" for n, value in enumerate(values.split()))

    text = suggest(
        folder,
        users=table("age,id", users),
        posts=table("id,user_id", posts),
        likes=table("id,user_id", likes),
    )
    assert (("Post", "HAS_USER", "User") in links(folder)) == linked
    assert ('may refer to User, but that key is text' in text) != linked
    assert len(folder.graph().rows) == 9 + ("guest" in likes)
