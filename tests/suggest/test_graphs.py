"""suggest finds the graph that a person would, or says that it is unsure."""
import pytest
import yaml

from harness import says
from suggest.suggestions import doubts, keys, links, source, suggest, switch, table


def ids(count, header="id", start=1):
    return table(f"{header},name", (f"{n},{header} {n}" for n in range(start, start + count)))


def test_ends_go_by_their_names_where_small_ids_overlap(folder):
    text = suggest(
        folder,
        tag=ids(90),
        tagclass=ids(9),
        person=ids(40),
        organisation=ids(2100),
        tag_hasType_tagclass=table(
            "Tag.id|TagClass.id", (f"{n}|{n % 9 + 1}" for n in range(1, 91))
        ),
        person_workAt_organisation=table(
            "Person.id|Organisation.id|workFrom",
            (f"{n % 40 + 1}|{n * 7 + 1}|{2000 + n % 9}" for n in range(90)),
        ),
    )
    assert links(folder) == {("Tag", "HAS_TYPE", "Tagclass"), ("Person", "WORK_AT", "Organisation")}
    assert not doubts(text)


def test_null_is_no_employee(folder):
    text = suggest(
        folder,
        employees="id,reportsTo,name,region,hired\n1,NULL,A,WA,NULL\n2,1,B,NULL,2020-01-02\n",
    )
    assert folder.graph().links() == [(2, "REPORTS_TO", 1)]
    assert folder.graph().rows == [
        {"id": 1, "name": "A", "region": "WA"},
        {"id": 2, "name": "B", "hired": "2020-01-02"},
    ]
    says(text, "NULL is read as no value in 3 fields")


def test_markers_in_quotes_and_a_zero_for_no_parent(folder):
    text = suggest(
        folder, units='"id","parent_id","size"\n"1","0","NA"\n"2","1","5"\n"3","1","6"\n'
    )
    assert folder.graph().links() == [(2, "HAS_PARENT", 1), (3, "HAS_PARENT", 1)]
    assert folder.graph().rows[:2] == [{"id": 1}, {"id": 2, "size": 5}]
    says(text, "0 is no key, and is read as no reference in 1 row")


def test_a_key_that_is_spelled_as_a_marker_can_be_referred_to(folder):
    suggest(
        folder, countries="code,area\nNA,8\nFR,NA\nDE,3\n", cities="id,country_code\n1,NA\n2,FR\n"
    )
    assert folder.counts() == {"Country": 3, "City": 2, "HAS_COUNTRY": 2}


def test_codes_with_decimals_and_numbers_with_thousands(folder):
    suggest(
        folder,
        t='id,icd,amount,price\n1,250.0,"1,250.5",1.5\n2,250.00,"1,250",1.50\n3,401.10,980,2\n',
    )
    assert [list(row.values())[1:] for row in folder.graph().rows] == [
        [1250.5, "250.0", 1.5],
        [1250.0, "250.00", 1.5],
        [980.0, "401.10", 2.0],
    ]


PEOPLE_AND_FIRMS = {"people": ids(5), "companies": ids(3)}
OWNERS = {("Person", "OWNS", "Company"), ("Company", "OWNS", "Company")}


@pytest.mark.parametrize(
    "owns",
    [
        "from_type,from_id,to_type,to_id\nperson,1,company,2\n"
        "company,1,company,3\nperson,5,company,1\n",
        "from,to\nperson:1,company:2\ncompany:1,company:3\nperson:5,company:1\n",
        "source,target\npeople/1,companies/2\ncompanies/1,companies/3\npeople/5,companies/1\n",
    ],
)
@pytest.mark.parametrize("listed", [PEOPLE_AND_FIRMS, {}])
def test_ends_that_say_their_own_label(folder, owns, listed):
    suggest(folder, owns=owns, **listed)
    assert links(folder) == OWNERS
    assert len(folder.graph().rows) == (8 if listed else 5)


def test_a_reference_that_says_its_own_label(folder):
    notes = "id,subject_type,subject_id\n1,Person,2\n2,Company,2\n3,,\n"
    suggest(folder, notes=notes, **PEOPLE_AND_FIRMS)
    assert links(folder) == {("Note", "HAS_SUBJECT", "Person"), ("Note", "HAS_SUBJECT", "Company")}


@pytest.mark.parametrize("spell", ["{}", "n{}"])
def test_one_id_space_over_several_files(folder, spell):
    def rows(header, *values):
        return table(header, (",".join(map(spell.format, row)) for row in values))

    suggest(
        folder,
        people=rows("person_id", [1], [2], [3]),
        companies=rows("company_id", [4], [5]),
        owns=rows("source,target", [1, 4], [4, 5], [3, 5]),
    )
    assert links(folder) == OWNERS and len(folder.graph().rows) == 5
    says(folder.shown, "(Person|Company)-[:OWNS]->(Company)  3")


def test_labels_and_types_from_columns(folder):
    text = suggest(
        folder,
        nodes="id,label,name\n1,Person,a\n2,Person,b\n3,Film,c\n",
        edges="source,target,type\n1,2,KNOWS\n1,3,ACTED_IN\n",
    )
    assert links(folder) == {("Person", "KNOWS", "Person"), ("Person", "ACTED_IN", "Film")}
    assert not doubts(text)


def test_labels_from_the_prefixes_of_keys(folder):
    suggest(
        folder,
        nodes="id\nuser:1\nuser:2\nitem:1\n",
        edges="from,to\nuser:1,item:1\nuser:2,item:1\n",
    )
    assert links(folder) == {("User", "LINKS_TO", "Item")}


def test_gephis_label_and_type_are_properties(folder):
    suggest(folder, nodes="Id,Label\n1,Ann\n2,Bo\n", edges="Source,Target,Type\n1,2,Directed\n")
    assert folder.counts() == {"Node": 2, "LINKS_TO": 1}


def test_composite_keys_and_references_to_them(folder):
    lines = [(order, line) for order in range(1, 9) for line in range(1, 4)]
    text = suggest(
        folder,
        orders=ids(8),
        products=ids(5),
        order_lines=table(
            "order_id,line_no,product_id", (f"{o},{n},{o * n % 5 + 1}" for o, n in lines)
        ),
        refunds=table(
            "id,order_id,line_no", (f"{i},{o},{n}" for i, (o, n) in enumerate(lines[::2]))
        ),
    )
    assert keys(folder)["OrderLine"] == ["order_id", "line_no"] and not doubts(text)
    assert ("Refund", "HAS_ORDER_LINE", "OrderLine") in links(folder) and len(links(folder)) == 3


def test_a_composite_key_that_later_rows_refute(folder):
    rows = [f"{n // 3},{n % 3},{n}.5" for n in range(6000)] + ["1,1,0.5"]
    suggest(folder, readings=table("meter_id,seq,value", rows))
    assert keys(folder) == {"Reading": []} and folder.counts() == {"Reading": 6001}


def test_lists_of_values_and_of_references(folder):
    suggest(
        folder,
        actors=ids(3),
        films="id,genres,years,actor_ids,scores,notes\n"
        '1,a|b,1999;2001,"1,2","[0.5, 1]","good, but long"\n'
        "2,b,2003,3,[],short\n",
    )
    assert folder.counts() == {"Actor": 3, "Film": 2, "HAS_ACTOR": 3}
    assert folder.graph().rows[3] == {
        "id": 1,
        "genres": ["a", "b"],
        "years": [1999, 2001],
        "scores": [0.5, 1.0],
        "notes": "good, but long",
    }


def test_epoch_times(folder):
    suggest(folder, t="id,created_at,ts,views\n1,1236950581,1236950581249,1236950581\n")
    assert folder.graph().rows == [
        {
            "id": 1,
            "created_at": "2009-03-13T13:23:01Z",
            "ts": "2009-03-13T13:23:01.249Z",
            "views": 1236950581,
        }
    ]


def test_a_reference_to_a_column_that_is_not_the_key(folder):
    users = table("id,email", (f"{n},u{n}@example.com" for n in range(1, 9)))
    suggest(
        folder,
        users=users,
        posts="id,user_id\n1,1\n2,8\n",
        logins="id,user_email\n1,u1@example.com\n2,u3@example.com\n",
    )
    assert links(folder) == {("Post", "HAS_USER", "User"), ("Login", "HAS_USER", "User")}


@pytest.mark.parametrize(
    "name, header, expected",
    [
        ("person_worksAt_company", "person_id,company_id", "WORKS_AT"),
        ("works_at", "person_id,company_id", "WORKS_AT"),
        ("PersonCompany", "CompanyId,PersonId", "HAS_COMPANY"),
        ("person_has_companies", "person_id,company_id", "HAS_COMPANY"),
        ("reviews", "person_id,company_id", "REVIEWED"),
        ("edges", "person_id,company_id", "HAS_COMPANY"),
    ],
)
def test_types_are_named_after_their_files(folder, name, header, expected):
    suggest(folder, **PEOPLE_AND_FIRMS, **{name: f"{header}\n1,2\n2,3\n3,3\n"})
    assert links(folder) == {("Person", expected, "Company")}


def test_the_mapping_also_serves_for_changes(folder):
    suggest(
        folder,
        people="id,company_id\n1,1\n2,1\n3,2\n",
        companies=ids(2),
        knows="from,to,since\n1,2,1\n2,3,1\n",
    )
    folder.write("people.csv", "id,company_id\n1,2\n")
    folder.write("knows.csv", "from,to,since\n1,2,5\n")
    folder.run("build", "mapping.yaml", "--base", "store.gk", "-o", "store.gk", "--force")
    assert folder.query(
        "MATCH (:Person {id: 1})-[r]->(b) RETURN type(r), b.id, r.since ORDER BY type(r)"
    ) == [
        ["HAS_COMPANY", 2, None],
        ["KNOWS", 2, 5],
    ]
    assert folder.counts() == {"Person": 3, "Company": 2, "HAS_COMPANY": 3, "KNOWS": 2}


@pytest.mark.parametrize("header, unique", [("from,to,w", None), ("id,from,to", ["id"])])
def test_edges_that_repeat_only_late_are_not_merged(folder, header, unique):
    pairs = [(n, n % 7) for n in range(5000)] + [(0, 0)]
    rows = (f"{i},{a},{b}" if unique else f"{a},{b},1" for i, (a, b) in enumerate(pairs))
    mapping = yaml.safe_load(suggest(folder, calls=table(header, rows)))
    assert mapping.get("edge_types", {}).get("CALLS", {}).get("unique") == unique
    assert folder.counts()["CALLS"] == 5001
    says(folder.shown, "(Node)-[:CALLS]->(Node)  5001")


def test_two_files_of_one_type_do_not_replace_each_other(folder):
    rows = [f"{n},{n % 3 + 1}" for n in range(1, 13)]
    text = suggest(
        folder,
        people=ids(12),
        posts=ids(3),
        films=ids(3),
        person_likes_post=table("person_id,post_id", rows),
        person_likes_film=table("person_id,film_id", rows),
    )
    assert "replace" not in text and folder.counts()["LIKES"] == 24


def test_the_graph_and_what_to_check_are_shown(folder):
    suggest(folder, customers=ids(2), orders="id,placed_by,code\n1,1,1.5\n2,2,2.5\n3,2,2.5\n")
    assert folder.shown == (
        "(Customer)  2\n(Order)  3\n(Order)-[:PLACED_BY]->(Customer)  3\n"
        "To check, in the mapping's comments:\n"
        '  orders: "code" is left as text, since it looks like codes\n'
    )
    assert folder.run("suggest", "orders.csv", "--quiet").stderr == ""


def test_the_other_reading_is_ready_to_switch_in(folder):
    rows = (f"{n},{n % 5 + 1},{n % 2 + 2},0{n % 9 + 1}/02/2020" for n in range(20))
    text = suggest(
        folder, users=ids(5), players=ids(5), games=table("id,winner,venue_id,day", rows)
    )
    first, other = ("Player", "User") if "refer to Player, but" in text else ("User", "Player")
    assert links(folder) == {("Game", "HAS_WINNER", first)}
    for words in ['"winner"', '"venue_id"', '"day"']:
        text = switch(text, words)
    folder.build(text)
    assert {link[1:] for link in links(folder)} >= {("HAS_WINNER", other)} and len(
        links(folder)
    ) == 2
    assert folder.graph().rows[0]["day"] == "2020-02-01"


def test_names_from_files_stay_text_on_a_terminal(folder):
    text = suggest(
        folder,
        edges="from,to,type\na,b,\x1b[31mX\nb,c,Y\n",
        **{"t\x9b.csv": "id,c\x1bode\n1,1.5\n"},
    )
    assert not set("\x1b\x9b") & set(folder.shown + text)


def test_any_number_of_threads_gives_one_mapping(folder):
    rows = (
        f"{n},user:{n * 7 % 5000},{'x' if n % 40_000 == 39_999 else n % 97}" for n in range(120_000)
    )
    folder.write("events.csv", table("id,actor,size", rows))
    folder.write("users.csv", ids(5000, start=0))
    texts = {
        folder.run("suggest", "events.csv", "users.csv", "--threads", n).stdout for n in (1, 2, 5)
    }
    assert len(texts) == 1 and source(texts.pop())["edges"][0]["to"]["label"] == "User"


def test_many_files_that_all_have_the_same_small_ids(folder):
    names = [a + b + "ton" for a in "bcdfghjklm" for b in "aeiou"] + [
        a + "ville" for a in "bcdfghjklm"
    ]
    files = {
        name: table(f"id,{other}_id", (f"{n},{n % 9 + 1}" for n in range(1, 10)))
        for name, other in zip(names, names[1:] + names[:1])
    }
    assert not doubts(suggest(folder, **files))
    assert len(links(folder)) == len(names)


def test_the_numbers_of_a_frames_rows_are_no_key(folder):
    suggest(folder, employees=",id,manager_id\n0,1,\n1,2,1.0\n2,3,1.0\n3,4,2.0\n")
    assert folder.graph().links() == [
        (2, "HAS_MANAGER", 1),
        (3, "HAS_MANAGER", 1),
        (4, "HAS_MANAGER", 2),
    ]


@pytest.mark.parametrize(
    "name", ["order_status_id", "add_to_cart_order", "order_type", "order_count"]
)
def test_a_name_that_only_has_a_tables_word_is_no_reference(folder, name):
    suggest(folder, orders=table(f"order_id,{name}", (f"{n},{n % 3 + 1}" for n in range(1, 60))))
    assert folder.counts() == {"Order": 59}


@pytest.mark.parametrize(
    "content", ["gene,start,end\na,5,9\na,9,12\n", "color,name\n#fff,white\nred,red\nblue,blue\n"]
)
def test_pairs_that_are_no_edges(folder, content):
    suggest(folder, things=content)
    assert links(folder) == set()


def test_ends_that_no_listed_vertex_has_are_in_doubt(folder):
    text = suggest(folder, nodes="name\nAnn\nBo\n", links="source,target\n0,1\n")
    says(doubts(text), 'no file has the keys in "source"')


def test_a_row_without_its_key_is_counted(folder):
    text = suggest(folder, people="id,name,boss\n1,a,\n2,b,1\n,c,1\n4,d,2\n")
    assert folder.counts() == {"Person": 3, "HAS_BOSS": 2}
    says(doubts(text), '1 row has no "id"')
