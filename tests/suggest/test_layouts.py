"""suggest reads files as they are published and saved, and counts what it leaves out."""

import gzip
import json

import pytest

from harness import json_lines, says
from suggest.suggestions import doubts, keys, links, source, suggest, table


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "web-Town.txt",
            "# Directed graph\n# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n0\t1\n0\t2\n1\t2\n",
        ),
        ("graph.txt", "0 1\n0 2\n1 2\n"),
        ("graph.txt", "  0    1\n  0    2\n  1    2\n"),
        ("out.town", "% asym unweighted\n% 3 3 3\n0 1\n0 2\n1 2\n"),
        ("graph.dat", "0::1\n0::2\n1::2\n"),
        (
            "graph.mtx",
            "%%MatrixMarket matrix coordinate pattern general\n% x\n3 3 3\n0 1\n0 2\n1 2\n",
        ),
        ("graph.txt.gz", gzip.compress(b"0,1\n0,2\n1,2\n", mtime=0)),
        ("graph.csv", "# source,target\n0,1\n# more\n0,2\n1,2\n"),
    ],
)
def test_edge_lists_as_benchmarks_publish_them(folder, name, content):
    suggest(folder, **{name: content})
    assert folder.graph().links() == [(0, "LINKS_TO", 1), (0, "LINKS_TO", 2), (1, "LINKS_TO", 2)]


def test_fields_between_double_colons(folder):
    movies = [f"{n}::Tide, The ({1990 + n})::Drama|Café".encode("latin-1") for n in range(1, 30)]
    text = suggest(
        folder,
        **{
            "movies.dat": b"\n".join(movies),
            "users.dat": "".join(f"{n}::F::{20 + n % 3}\n" for n in range(1, 90)),
            "ratings.dat": "".join(
                f"{n % 89 + 1}::{n % 29 + 1}::{n % 5 + 1}::{978300760 + n}\n" for n in range(900)
            ),
        },
    )
    assert links(folder) == {("User", "RATED", "Movie")}
    assert folder.graph().rows[0] == {
        "column_1": 1,
        "column_2": "Tide, The (1991)",
        "column_3": ["Drama", "Café"],
    }
    says(doubts(text), "Windows-1252", '"column_4" is kept as ints, but may be times')


def test_triples(folder):
    suggest(
        folder, **{"train.txt": "ann\tknows\tbo\nbo\tlikes\tcy\ncy\tknows\tann\nann\tlikes\tcy\n"}
    )
    assert folder.counts() == {"Node": 3, "knows": 2, "likes": 2}


@pytest.mark.parametrize(
    "names",
    [
        ["Ann", "Bo", "Smith, John", "Doe, Jane", "Roe, Max"],
        ["Ann", "Smith, John", "Bo", "Cy", "Di"],
        ["Ann", "Bo", "Smith, John", "Doe, Jane", "Cy", "Roe, Max"],
    ],
)
def test_one_column_in_which_some_lines_have_a_comma(folder, names):
    suggest(folder, people=table("name", names))
    assert sorted(row["name"] for row in folder.graph().rows) == sorted(names)


@pytest.mark.parametrize(
    "content, first",
    [
        ("mpg,cyl\nMazda,21.5,6\nDatsun,22.8,4\n", {"mpg": 22.8, "cyl": 4}),
        ("name,age\n1,Ann,30\n2,Bo,40\n", {"name": "Ann", "age": 30}),
        ("id,name\n1,Ann,x\n2,Bo,y\n", {"id": 1, "name": "Ann"}),
    ],
)
def test_a_header_one_name_short(folder, content, first):
    says(doubts(suggest(folder, t=content)), "the header is short")
    assert any(first.items() <= row.items() for row in folder.graph().rows)


def test_titles_units_and_totals_are_counted(folder):
    rows = [f"s{n},{n}.5,{n}" for n in range(5)]
    text = suggest(
        folder, sites="Survey\n\n" + table("name,depth,fish", [",m,count", *rows, "Total,12.5,10"])
    )
    assert folder.graph().rows[1] == {"name": "s1", "depth": 1.5, "fish": 1}
    assert folder.counts() == {"Site": 5}
    says(text, "2 lines above the table are skipped", "This leaves out 1 row.")
    says(doubts(text), "row of units", "row of totals")


@pytest.mark.parametrize("headings", ["Site,,Catch,", ",Water,,Catch", "Survey\n\nSite,,Catch,"])
def test_headings_over_groups_of_columns_are_a_title(folder, headings):
    rows = [f"s{n},{n}.5,{n},{n}" for n in range(5)]
    text = suggest(folder, sites=f"{headings}\n" + table("name,depth,cod,eels", rows))
    assert folder.graph().rows[1] == {"name": "s1", "depth": 1.5, "cod": 1, "eels": 1}
    assert folder.counts() == {"Site": 5}
    says(doubts(text), "above the table")


@pytest.mark.parametrize("header", ["name,,cod,", "s9,,9,"])
def test_a_line_with_gaps_above_rows_is_no_title(folder, header):
    text = suggest(folder, sites=table(header, [f"s{n},{n}.5,{n},{n}" for n in range(5)]))
    assert folder.counts() == {"Site": 5 if header.startswith("name") else 6}
    assert "above the table" not in text


def test_a_row_called_total_is_data_unless_it_is_the_last(folder):
    suggest(folder, firms="name,staff\nShell,5\nTotal,7\nEni,4\n")
    assert folder.counts() == {"Firm": 3}


def test_parts_that_word_their_totals_differently_keep_both(folder):
    rows = "name,staff\n{0}a,5\n{0}b,4\n{0},9\n"
    text = suggest(folder, firms1=rows.format("Total"), firms2=rows.format("Sum"))
    assert folder.counts() == {"Firm": 6} and "row of totals" not in text


def test_a_repeated_edge_is_kept_among_parts_with_totals(folder):
    rows = [f"n{n % 101},n{n // 101},{n}" for n in range(6000)]
    parts = [rows[:3000], [*rows[3000:], "n7,n40,0"]]
    files = {f"calls{n}": table("from,to,cost", [*parts[n], "Total,,1"]) for n in range(2)}
    suggest(folder, **files)
    assert folder.query("MATCH ()-[r]->() RETURN count(*)") == [[6001]]


@pytest.mark.parametrize("character", ["\u0085", "\u2028", "\ufffe", "\uffff"])
def test_a_value_in_a_comment_leaves_the_mapping_readable(folder, character):
    rows = [*(f"{n},{n * 7}" for n in range(20)), f"20,x{character}y"]
    says(doubts(suggest(folder, t=table("id,n", rows))), "is left as text because of")
    assert folder.graph().rows[-1] == {"id": 20, "n": f"x{character}y"}


def test_an_encoding_that_shows_only_late(folder):
    rows = table("id,name", [f"{n},n{n}" for n in range(60_000)] + ["60000,Zoë"])
    says(doubts(suggest(folder, people=rows.encode("cp1252"))), "Windows-1252")
    assert folder.graph().rows[-1] == {"id": 60000, "name": "Zoë"}


def test_one_bad_byte_among_utf8_is_a_bad_row(folder):
    folder.write("t.csv", "id,name\n1,Zoë\n2,".encode() + b"Zo\xeb\n")
    text = folder.run("suggest", "t.csv").stdout
    assert "encoding" not in source(text)
    says(text, "1 bad row")


def test_quotes_that_are_text_in_a_file_of_tabs(folder):
    suggest(folder, **{"titles.tsv": 'id\ttitle\n1\t"Home" Again\n2\tPlain\n'})
    assert folder.graph().rows[0]["title"] == '"Home" Again'


def test_a_folder_and_parts_that_are_named_after_theirs(folder):
    for part in range(2):
        folder.write(f"data/people/part-000{part}.csv", f"id,name\n{part},n{part}\n")
    folder.write("data/cities.json", '[{"id": 1}]')
    suggest(folder)
    assert folder.counts() == {"Person": 2, "City": 1}


def test_paths_through_a_pipe_stay_relative(folder):
    folder.write("t.csv", "id\n1\n")
    assert source(folder.run("suggest", "t.csv").stdout)["file"] == "t.csv"
    assert source(folder.run("suggest", folder.path / "t.csv").stdout)["file"].startswith("/")


def test_rows_that_join_two_nested_objects_stay_vertices(folder):
    stars = [{"user": {"id": f"u{n % 3}"}, "repo": {"id": f"r{n % 4}"}} for n in range(12)]
    suggest(folder, **{"stars.jsonl": json_lines(stars)})
    assert links(folder) == {("Star", "HAS_USER", "User"), ("Star", "HAS_REPO", "Repo")}


def test_json_with_nested_references_objects_and_lists(folder):
    orders = [
        {
            "id": n,
            "placed": "2024-03-01",
            "customer": {"id": f"c{n % 3}", "name": f"Customer {n % 3}"},
            "address": {"city": "Leeds"},
            "items": [{"product_id": n % 4 + 1, "quantity": 2}, {"product_id": 5, "quantity": 1}],
            "coupon_ids": [1, 2][: n % 3],
        }
        for n in range(9)
    ]
    suggest(
        folder,
        coupons="id\n1\n2\n",
        **{
            "orders.jsonl.gz": gzip.compress(json_lines(orders).encode()),
            "products.json": json.dumps({"count": 5, "data": [{"id": n} for n in range(1, 6)]}),
        },
    )
    assert links(folder) == {
        ("Order", "HAS_CUSTOMER", "Customer"),
        ("Order", "HAS_ITEM", "Product"),
        ("Order", "HAS_COUPON", "Coupon"),
    }
    assert folder.query(
        "MATCH (c)<-[:HAS_CUSTOMER]-(o {id: 1})-[i:HAS_ITEM]->({id: 2}) "
        "RETURN c.name, o.placed.year, o.address.city, i.quantity"
    ) == [["Customer 1", 2024, "Leeds", 2]]
    says(folder.read("mapping.yaml").decode(), "1 member without rows is left out")


def test_objects_that_cannot_all_become_edges_stay_a_property(folder):
    orders = [
        {"id": 1, "items": [{"product_id": 1}, {"note": "gift"}]},
        {"id": 2, "items": [{"product_id": 2}]},
    ]
    suggest(folder, products="id\n1\n2\n", **{"orders.json": json.dumps(orders)})
    assert folder.counts()["HAS_ITEM"] == 2
    assert folder.query("MATCH (o:Order {id: 1}) RETURN o.items[1].note") == [["gift"]]


def test_a_document_of_nodes_and_links(folder):
    document = {
        "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}],
        "links": [
            {"source": "a", "target": "b", "value": 1},
            {"source": "b", "target": "c", "value": 2.5},
        ],
    }
    assert not doubts(suggest(folder, **{"graph.json": json.dumps(document, indent=1)}))
    assert folder.graph().links() == [("a", "LINKS", "b"), ("b", "LINKS", "c")]


def test_a_reference_that_only_late_objects_have(folder):
    people = [{"id": n} for n in range(30_000)] + [{"id": 30_000, "manager_id": 7}]
    suggest(folder, **{"people.txt": json_lines(people)})
    assert folder.counts() == {"Person": 30_001, "HAS_MANAGER": 1}


def test_apocs_csv(folder):
    suggest(
        folder,
        all='"_id","_labels","name","born","_start","_end","_type","since"\n'
        '"0",":Person:Admin","Ann","1990",,,,\n"1",":Person","Bo","",,,,\n'
        ',,,,"0","1","KNOWS","2020"\n',
    )
    graph = folder.graph()
    assert folder.counts() == {"Person": 2, "Admin": 1, "KNOWS": 1}
    assert graph.rows == [{"name": "Ann", "born": 1990}, {"name": "Bo"}]
    assert graph.edges[0].properties == {"since": 2020}


def test_an_export_as_json_lines(folder):
    suggest(folder, people="id,name,boss\n1,Ann,\n2,Bo,1\n")
    before = folder.graph()
    (folder.path / "people.csv").unlink()
    folder.run("export", "store.gk", "--format", "jsonl", "-o", "graph.jsonl")
    suggest(folder)
    assert (folder.graph().rows, folder.graph().links()) == (before.rows, before.links())


def test_headers_for_neo4j_admin(folder):
    text = suggest(
        folder,
        people="id:ID(Person)|name|born:int\n1|Ann|1990\n2|Bo|1991\n",
        films_header="id:ID(Film)|title\n",
        **{"films-part1": "1|Low Tide\n2|The Stair\n"},
        person_actedIn_film=":START_ID(Person)|:END_ID(Film)|roles:string[]\n1|2|a;b\n3|1|c\n",
    )
    assert links(folder) >= {("Person", "ACTED_IN", "Film")} and keys(folder)["Film"] == ["id"]
    assert {"id": 1, "name": "Ann", "born": 1990} in folder.graph().rows
    says(text, "1 reference dangles")


def test_headers_for_neptune(folder):
    suggest(
        folder, v="~id,~label,n:int\na,port,1\nb,port,2\n", e="~id,~from,~to,~label\n1,a,b,lane\n"
    )
    assert links(folder) == {("port", "lane", "port")} and folder.graph().rows[0] == {"n": 1}


def test_such_headers_beside_plain_ones_are_refused(folder):
    folder.write("a.csv", "id:ID\n1\n")
    folder.write("b.csv", "id\n1\n")
    says(folder.run("suggest", "a.csv", "b.csv", code=1).stderr, "a.csv has a header for", "b.csv")


@pytest.mark.parametrize(
    "content, value",
    [
        ('id,text\n1,"say \\"hi\\", ok"\n', 'say "hi", ok'),
        ('"n" "text"\n"1" 3 "Ann B"\n"2" 4 "Bo"\n', "Ann B"),
        ('id,"a\nb",text,text\n1,2,x,y\n', "x"),
    ],
)
def test_other_programs_ways_with_quotes(folder, content, value):
    suggest(folder, t=content)
    assert folder.graph().rows[0]["text"] == value


def test_a_bipartite_list_has_two_labels(folder):
    suggest(folder, **{"out.films": "% bip unweighted\n1 1\n1 2\n2 1\n"})
    assert len(folder.graph().rows) == 4 and len(links(folder)) == 1


@pytest.mark.parametrize("content", ['{"a": {"n": 1}, "b": {"n": 2}}', '{"a": ["b"], "b": []}'])
def test_an_object_with_a_member_for_each_row_is_refused(folder, content):
    folder.write("t.json", content)
    says(folder.run("suggest", "t.json", code=1).stderr, "t.json is one object", "jq")
