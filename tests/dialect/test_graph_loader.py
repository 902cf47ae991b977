"""DataStax Graph Loader scripts."""
import gzip
import textwrap

import pytest

from harness import says

PEOPLE = 'load(File.csv("p.csv")).asVertices { label "person"; key "id" }\n'
ENDS = 'outV "a", { label "person"; key "id" }\n inV "b", { label "person"; key "id" }'


def load(folder, script, *flags, **files):
    folder.write("load.groovy", textwrap.dedent(script))
    return folder.load_both("load.groovy", *flags, **files)


def refuse(folder, script, *flags, **files):
    folder.write("load.groovy", textwrap.dedent(script))
    return folder.fail("load.groovy", *flags, **files)


def knows(block=ENDS):
    return f'{PEOPLE}load(File.csv("k.csv")).asEdges {{ label "knows"\n {block} }}\n'


def test_repeats_merge_edges_do_not_and_missing_ends_are_made(folder):
    graph = load(
        folder,
        knows(),
        p="id,name,pet\n1,Ann,null\n1,Anne,\n2,Bo,NULL\n",
        k="a,b,since\n1,3,x\n1,3,x\n",
    )
    assert graph.rows == [{"id": "1", "name": "Anne"}, {"id": "2", "name": "Bo"}, {"id": "3"}]
    assert graph.edges == [(0, "knows", 2, {"since": "x"})] * 2
    says(folder.stderr, "1 endpoint created", "1 value overwritten", "null or NULL is absent")


def test_another_key_means_other_vertices(folder):
    graph = load(
        folder, knows(ENDS.replace('"id"', '"name"', 1)), p="id,name\n1,Ann\n", k="a,b\nAnn,1\n"
    )
    assert graph.vertices == [
        (["person"], {"id": "1", "name": "Ann"}),
        (["person"], {"name": "Ann"}),
    ]
    says(folder.stderr, "warning: load.groovy:3", "person_by_name")


def test_exists_wants_the_vertex(folder):
    script = knows(ENDS.replace('"id" }', '"id"; exists() }') + "\n isNew()")
    assert load(folder, script, p="id\n1\n", k="a,b\n1,1\n").links() == [("1", "knows", "1")]
    says(refuse(folder, script, k="a,b\n1,2\n"), "k.csv:2", "exists()")


def test_syntax(folder):
    folder.write("in/people.txt.gz", gzip.compress(b'1::"Ann::x\n'))
    graph = load(
        folder,
        """
        #!/usr/bin/env groovy
        import java.io.File
        /* The folder,
           in parts. */
        config create_schema: true, load_new: true, schema_output: unset + 'x'
        def a = 'i'; String b = "${a}n"  // a comment
        dir = "$b/"
        dir += 'people'
        input = File.text(dir + ".txt.gz").gzip()
            .delimiter("::")
            .header('id', 'name', 'junk')
        mapper = { label 'person' key("id") ignore "junk" ignore "absent" }
        load(input).asVertices(mapper)
    """,
    )
    assert graph.rows == [{"id": "1", "name": '"Ann'}]


PROLOGUE = """
    if (inputpath == '' || inputpath == null)
        dir = new java.io.File('.').getCanonicalPath() + '/data/'
    else if (inputpath == 'db') {
        db = Database.connection('jdbc:x').driver('y'); x.each { it -> it[0] <= 3 }
    } else if (inputpath != 'bad') dir = inputpath + '/'
    else throw new Exception("no such source")
    name = 'p.csv'
    people = File.csv(dir + name).delimiter('|')
    load(people).asVertices { label "person"; key "id" }
"""


def test_the_prologue_and_variables(folder):
    for name in ["data/p", "other/p", "other/q", "set/p"]:
        folder.write(name + ".csv", f"id|n\n{name}|1\n")

    def loaded(*flags):
        return load(folder, PROLOGUE, *flags).rows[0]["id"]

    assert loaded() == "data/p"
    assert loaded("--var", "inputpath=other") == "other/p"
    assert loaded("--var=inputpath=other", "--var=name=q.csv") == "other/q"
    assert loaded("--bind=people=other/q.csv") == "other/q"
    assert loaded("--var=inputpth=other") == "data/p"
    says(folder.stderr, 'never reads the variable "inputpth"')
    says(refuse(folder, PROLOGUE, "--var=inputpath=bad"), "load.groovy:7", "no such source")
    says(refuse(folder, PROLOGUE, "--var=inputpath=db"), "load.groovy:5", '"connection"', "--bind")
    folder.write(
        "load.groovy.config",
        'name: "inputpath", type: String, defaultValue: "set", description: "x"\n',
    )
    assert loaded() == "set/p"


def test_paths_are_also_sought_beside_the_script(folder):
    folder.write("job/p.csv", "id\n1\n")
    folder.write("job/load.groovy", PEOPLE)
    assert folder.load_both("job/load.groovy").rows == [{"id": "1"}]
    folder.shell(
        "graphkiln convert job/load.groovy > job/m.yaml; mv job moved;"
        " graphkiln build moved/m.yaml -o m.gk"
    )


def test_a_directory(folder):
    for name, text in {
        "a1.csv": "id\n1\n",
        "a2.json": '{"id": 2, "n": 5}\n',
        "b3.csv": "id\n3\n",
        "a4.txt": "x",
    }.items():
        folder.write("d/" + name, text)
    script = 'load(File.directory("d").fileMatches("a[1-9].{csv,json}"))'
    script += '.asVertices { label "p"; key "id" }'
    assert load(folder, script).rows == [{"id": "1"}, {"id": "2", "n": 5}]
    says(refuse(folder, script.replace("a[", "z[")), "no file in d matches")


def test_a_regex(folder):
    script = r"""load(File.text("t.csv").regex("(\\w+) is (?:[(]age[)] )?([0-9]+)")
                 .header("id", "age"))
                 .asVertices { label "p"; key "id" }"""
    assert load(folder, script, t="Ann is (age) 41\n").rows == [{"id": "Ann", "age": "41"}]


def test_composite_keys_and_ends_in_json(folder):
    folder.write(
        "e.json",
        '{"from": {"s": 1, "city": "x", "more": 1}, "to": "milk", "n": 2}\n'
        '{"from": {"s": 1, "city": "x"}, "to": {"name": "egg"}}\n',
    )
    graph = load(
        folder,
        """
        load(File.csv("f.csv")).asVertices { label "fridge"; key city: "city", s: "sensor" }
        load(File.json("e.json")).asEdges {
            label "holds"
            outV "from", { label "fridge"; key s: "sensor", city: "city" }
            inV "to", { label "item"; key "name" }
        }""",
        f="city,s,make\nx,1,Z\n",
    )
    assert graph.rows == [
        {"city": "x", "sensor": "1", "make": "Z"},
        {"name": "egg"},
        {"name": "milk"},
    ]
    assert graph.edges == [(0, "holds", 1, {}), (0, "holds", 2, {"n": 2})]
    says(folder.stderr, "1 row with more than a key in from")


def test_ends_that_read_the_whole_row(folder):
    graph = load(
        folder,
        """
        load(File.csv("o.csv")).asEdges {
            label "lives"
            outV { label "customer"; key "id"; ignore "street", "zip", "since" }
            inV { label "address"; key zip: "zip", street: "street"
                  ignore "id"; ignore "name"; ignore "since" }
            ignore "id", "name", "street", "zip"
        }""",
        o="id,name,street,zip,since\n1,Ann,Quay,7,2020\n",
    )
    assert graph.rows == [{"zip": "7", "street": "Quay"}, {"id": "1", "name": "Ann"}]
    assert graph.edges == [(1, "lives", 0, {"since": "2020"})]


def test_label_fields(folder):
    graph = load(
        folder,
        """
        load(File.csv("v.csv")).asVertices { labelField "~label"; key "~id", "id" }
        load(File.csv("e.csv")).asEdges {
            labelField "kind"
            outV "a", { label "A"; key "id" }
            inV "b", { labelField "b_is"; key "id" }
        }""",
        v="~id,~label,n\n1,A,x\n1,B,y\n",
        e="a,b,b_is,kind\n1,1,B,R\n",
    )
    assert graph.vertices == [(["A"], {"id": "1", "n": "x"}), (["B"], {"id": "1", "n": "y"})]
    assert graph.edges == [(0, "R", 1, {})]


def test_the_schema_may_make_properties_multiple_by_default(folder):
    folder.write(
        "schema.groovy",
        """
        schema.config().option('graph.default_property_key_cardinality').set('multiple')
        schema.propertyKey('mail').Text().create()
        schema.propertyKey('name').Text().single().create()""",
    )
    graph = load(folder, PEOPLE, "--schema=schema.groovy", p="id,mail,name\n1,x,A\n1,y,B\n")
    assert graph.rows == [{"id": "1", "mail": ["x", "y"], "name": "B"}]


def test_a_custom_id_must_be_the_script_s_key(folder):
    label = "schema.vertexLabel('person').partitionKey('town').clusteringKey('id').create()"
    folder.write("schema.groovy", label)
    message = refuse(folder, PEOPLE, "--schema=schema.groovy", p="id,town\n1,A\n1,B\n")
    says(message, "schema.groovy:1", "partitionKey")
    script = PEOPLE.replace('key "id"', 'key id: "id", town: "town"')
    assert len(load(folder, script, "--schema=schema.groovy").rows) == 2


@pytest.mark.parametrize(
    "script, words",
    [
        ("config skip_blank_values: false\n" + PEOPLE, "skip_blank_values"),
        (PEOPLE.replace('.csv")', '.csv").fileMatches("*")'), "only for File.directory"),
        (PEOPLE.replace('csv("p.csv")', 'json("p.json").header("id")'), "header is not for"),
        (knows(f"{ENDS}\n{ENDS}"), "load.groovy:5: an edge has one outV"),
    ],
)
def test_what_would_be_passed_over_is_refused(folder, script, words):
    says(refuse(folder, script, p="id\n1\n"), words)


def test_an_empty_file_among_a_directory_s_parts(folder):
    folder.write("out/_SUCCESS", "")
    folder.write("out/part-0.json", '{"id": "1"}\n')
    script = "config skip_blank_values: true\n" + PEOPLE.replace('csv("p.csv")', 'directory("out")')
    assert load(folder, script).rows == [{"id": "1"}]
    assert "no rows" not in folder.stderr


def test_a_schema(folder):
    folder.write(
        "schema.groovy",
        """
        :remote config alias g people.g
        system.graph('people').ifNotExists().create()
        schema.config().option('graph.allow_scan').set('true')
        schema.propertyKey('id').Int().single().create()
        schema.propertyKey("mail").Text().multiple().ifNotExists().create()
        schema.propertyKey('since').Timestamp().create();
        schema.propertyKey('name').Text().create()
        schema.vertexLabel('person').properties('id', 'mail').create()
        schema.vertexLabel('person').index('byName').materialized().by('name').add()
        schema.edgeLabel('knows').single().properties('since')
              .connection('person', 'person').create()""",
    )
    graph = load(
        folder,
        knows(),
        "--schema=schema.groovy",
        p="id,mail,name\n1,x,A\n1,y,B\n",
        k="a,b,since\n1,2,2019-01-01\n1,2,2020-01-01\n",
    )
    assert graph.rows == [{"id": 1, "mail": ["x", "y"], "name": "B"}, {"id": 2}]
    assert graph.edges == [(0, "knows", 1, {"since": "2020-01-01T00:00:00Z"})]
    assert folder.info()["indexes"][0]["properties"] == ["name"]
    folder.write("schema.groovy", "\ng.V().drop()")
    says(refuse(folder, knows(), "--schema=schema.groovy"), "schema.groovy:2")


@pytest.mark.parametrize(
    "line, words",
    [
        (
            "x = File.csv('p.csv').transform { it['a'] = it['a'].split(/\\|/); it }",
            ['"transform"', "closure", "let"],
        ),
        ("x = File.csv('p.csv').filter { it.age <= 41 }", ['"filter"', "where"]),
        ("x = File.csv('p.csv').flatMap { [it] }", ['"flatMap"', "each"]),
        ("load(File.csv('p.csv').map { it }).asVertices { label 'a' }", ['"map"', "let"]),
        ("x = Graph.file('g.kryo').gryo()", ['"file"', "Gryo"]),
        ("'touch made'.execute()", ['"execute"', "never run"]),
        ("x = new File('p.csv').delete()", ['"delete"']),
        ("x = System.getenv('HOME')", ['"getenv"', "--var"]),
        ("for (f in files) { }", ['"for" is code']),
        ("x = folder + 'p.csv'", ["--var folder=VALUE"]),
        ("x = 'open", ["quote is not closed"]),
        ("load(File.csv('p.csv')).asVertices { label 'a'", ["never closed"]),
        ("load(File.csv('p.csv')).asVertices { key 'a' }", ["needs a label"]),
        (
            "load(File.csv('p.csv')).asVertices { label 'a'; vertexProperty 'b', { } }",
            ['"vertexProperty"'],
        ),
        ("load(File.csv('p.csv')).asEdges { label 'a' }", ["outV and inV"]),
        ("x = 1 /* open", ["comment is not closed"]),
        ("x = '\\uD800'", ["is no character"]),
        ("x = (1", ["expected ), but found the end"]),
        ("x = a.'b'", ["expected a name"]),
        ("x = [a: 1]", ['found "a:"']),
        ("x = [{ }]", ["takes only texts"]),
        ("x = File.csv()", ["csv needs a value"]),
        ("x = File.csv(null)", ["expected text"]),
        ("x = File.xml('a')", ['"xml" is not supported']),
        ("File.csv('p.csv')", ["has no effect"]),
        ("load(File.csv('s3://a/b')).asVertices { label 'a' }", ["not a local file"]),
        ("load(File.text('a').regex('(a)')).asVertices { label 'a' }", ["header names 0"]),
        ("load(File.csv('p.csv')).asVertices()", ["needs a block"]),
        ("load(File.csv('p.csv')).asVertices { key a: 'a', 'b' }", ["each part of the key"]),
        (
            "load(File.csv('p.csv')).asVertices { labelField 'a'; key 'b' };" * 2
            + "load(File.csv('p.csv')).asVertices { labelField 'a'; key 'c' }",
            ["another key than an earlier one"],
        ),
        ("x = " + '"${' * 200, ["100 levels"]),
        ("x = " + "(" * 5000, ["100 levels"]),
        ("{" * 5000 + "}" * 5000, ["100 levels"]),
        ("x = 'aa';" + "x = x + x;" * 60, ["too large"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_supported_is_refused_by_name_and_line(folder, line, words):
    says(refuse(folder, PEOPLE + line, p="id\n1\n"), "load.groovy:2", *words)


def test_json_gives_several_values_at_once(folder):
    folder.write("schema.groovy", "schema.propertyKey('n').Int().multiple().create()")
    folder.write("p.json", '{"id": "1", "n": [3, 1]}')
    script = PEOPLE + PEOPLE.replace("csv", "json")
    assert load(folder, script, "--schema=schema.groovy", p="id,n\n1,2\n").rows == [
        {"id": "1", "n": [1, 2, 3]}
    ]


@pytest.mark.parametrize(
    "expression, label",
    [
        (r"'\u00e9\uD83D\uDE00\$\users'", "é😀$\\users"),
        ("true && !false ? 'a' : 'b'", "a"),
        ("unset ?: 'b'", "b"),
        ("'n' + -1", "n-1"),
        ("''.isEmpty() && 'a'.equals('a') && !'a/'.endsWith('b/') ? 'y' : 'n'", "y"),
        ("new File(System.getProperty('user.dir'), 'a').path + File.separator", "./a/"),
    ],
)
def test_expressions(folder, expression, label):
    graph = load(folder, f"x = {expression}\n" + PEOPLE.replace('"person"', "x"), p="id\n1\n")
    assert graph.vertices == [([label], {"id": "1"})]


def test_lists_and_what_is_not_followed(folder):
    script = """
        config dryrun: true
        names = ['a', 'b', 'c',]
        load(File.csv('p.csv').header(names)).asVertices { label 'p'; key(['b', 'a']); exists() }"""
    assert load(folder, script, p="1,2,3\n").rows == [{"b": "2", "a": "1", "c": "3"}]
    assert folder.query("MATCH (n) RETURN keys(n)") == [[["b", "a", "c"]]]
    says(folder.stderr, "dryrun: true is not followed", "exists() is checked only on the ends")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_as_windows_saves_it(folder, encoding):
    folder.write("load.groovy", PEOPLE.replace("person", "é").encode(encoding))
    assert folder.load("load.groovy", p="id\n1\n").vertices == [(["é"], {"id": "1"})]


def test_a_schema_s_rarer_types(folder):
    kinds = {"s": "Smallint", "d": "Decimal", "p": "Point"}
    folder.write(
        "s.groovy", "\n".join(f"schema.propertyKey('{n}').{k}().create()" for n, k in kinds.items())
    )
    graph = load(folder, PEOPLE, "--schema=s.groovy", p="id,s,d,p\n1,-7,0.5,POINT (1 2)\n")
    assert graph.rows == [{"id": "1", "s": -7, "d": 0.5, "p": "POINT (1 2)"}]
    says(folder.stderr, "d is a Decimal", "p is a shape")
    says(refuse(folder, PEOPLE, "--schema=s.groovy", p="id,s\n1,32768\n"), "outside the range")
    folder.write("s.groovy", "schema.propertyKey('a').Colour().create()")
    says(refuse(folder, PEOPLE, "--schema=s.groovy"), 's.groovy:1: the property "a" has no type')
    folder.write("s.groovy", b"\n// \xe9")
    says(refuse(folder, PEOPLE, "--schema=s.groovy"), "s.groovy:2: this is not UTF-8")
