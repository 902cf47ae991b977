"""The eleven situations of neo4j-admin's tutorial, over boats and their crews."""
import json

import pytest

from harness import says

BOAT_HEADER = "boatId:ID,name,built:int,:LABEL\n"
BOATS = ["b1,Heron,1999,Boat\n", "b2,Heron II,2003,Boat;Refit\n", "b3,Heron III,2004,Boat;Refit\n"]
SAILOR_HEADER = "sailorId:ID,name,:LABEL\n"
SAILORS = ["ada,Ada Lind,Sailor\n", "bo,Bo Eke,Sailor\n", "cy,Cy O-Tar,Sailor\n"]
CREW_HEADER = ":START_ID,post,:END_ID,:TYPE\n"
POSTS = {"ada": "Helm", "bo": "Cook", "cy": "Lookout"}
CREW = [f'{who},"{post}",b{n},SAILED\n' for who, post in POSTS.items() for n in (1, 2, 3)]
FILES = {
    "boats": BOAT_HEADER + "".join(BOATS),
    "sailors": SAILOR_HEADER + "".join(SAILORS),
    "crew": CREW_HEADER + "".join(CREW),
}
FLAGS = ["--nodes=boats.csv", "--nodes=sailors.csv", "--relationships=crew.csv"]


def check_base(folder, graph):
    counts = {name: count for name, count in folder.counts().items() if count}
    assert counts == {"Boat": 3, "Refit": 2, "Sailor": 3, "SAILED": 9}
    assert len(graph.vertices) == 6 and sum(map(len, graph.rows)) == 15
    assert sorted(
        (graph.rows[e.start]["name"][:2], *e.properties.items()) for e in graph.edges
    ) == [(who[:2].title(), ("post", post)) for who, post in POSTS.items() for _ in range(3)]
    assert {end for _, _, end in graph.links("built")} == {1999, 2003, 2004}
    assert len(set(graph.links("name"))) == 9


def in_parts(folder):
    for name, header, rows in [
        ("boats", BOAT_HEADER, BOATS),
        ("sailors", SAILOR_HEADER, SAILORS),
        ("crew", CREW_HEADER, CREW),
    ]:
        folder.write(f"{name}-head.csv", header)
        folder.write(f"{name}-all.csv", "".join(rows))
        folder.write(f"{name}-part2.csv", "".join(rows[:2]))
        folder.write(f"{name}-part10.csv", "".join(rows[2:]))


def test_1_headers_in_the_files(folder):
    graph = folder.load_both(*FLAGS, **FILES)
    check_base(folder, graph)
    assert (
        ["Boat", "Refit"],
        {"boatId": "b2", "name": "Heron II", "built": 2003},
    ) in graph.vertices
    says(folder.run("get", "store.gk", "Sailor", "ada").stdout, "Ada Lind", "3 edges out")


def test_2_other_delimiters_and_quote(folder):
    files = {name: text.translate(str.maketrans(';,"', "|;'")) for name, text in FILES.items()}
    flags = ["--delimiter=;", "--array-delimiter=U+007C", "--quote='"]
    check_base(folder, folder.load_both(*flags, *FLAGS, **files))


@pytest.mark.parametrize(
    "files",
    ["{0}-all.csv", "{0}-part2.csv,{0}-part10.csv", "{0}-part.*", r"'{0}-part\d{{1,2}}.csv'"],
    ids=["3_header_files", "4_parts", "5_patterns", "5_a_pattern_with_a_comma"],
)
def test_groups(folder, files):
    in_parts(folder)
    flags = [flag.replace(".csv", "-head.csv,") + files.format(n) for flag, n in zip(FLAGS, FILES)]
    check_base(folder, folder.load_both(*flags))


def test_6_labels_on_the_command_line(folder):
    boats = [line.rsplit(",", 1)[0] + "\n" for line in [BOAT_HEADER, *BOATS]]
    graph = folder.load_both(
        "--nodes=Boat=first.csv",
        "--nodes=Boat:Refit=later.csv",
        "--nodes",
        "Sailor=sailors.csv",
        "--relationships=crew.csv",
        first=boats[0] + boats[1],
        later=boats[0] + boats[2] + boats[3],
        sailors=FILES["sailors"].replace(",:LABEL", "").replace(",Sailor", ""),
        crew=FILES["crew"],
    )
    check_base(folder, graph)


def test_7_the_type_on_the_command_line(folder):
    crew = FILES["crew"].replace(",:TYPE", "").replace(",SAILED", "")
    flags = [*FLAGS[:2], "--relationships=SAILED=crew.csv"]
    check_base(folder, folder.load_both(*flags, **{**FILES, "crew": crew}))


def test_8_an_array_on_a_relationship(folder):
    graph = folder.load_both(
        *FLAGS,
        boats=BOAT_HEADER + BOATS[0],
        sailors=SAILOR_HEADER + SAILORS[0],
        crew=':START_ID,posts:string[],:END_ID,:TYPE\nada,"Helm;Cook;Ship\'s cat",b1,SAILED\n',
    )
    assert sorted(map(len, graph.rows)) == [2, 3]
    assert [edge.properties for edge in graph.edges] == [{"posts": ["Helm", "Cook", "Ship's cat"]}]


def test_9_id_spaces(folder):
    files = dict(FILES)
    for old, new in [
        ("ada,", "1,"),
        ("bo,", "2,"),
        ("cy,", "3,"),
        ("b1", "1"),
        ("b2", "2"),
        ("b3", "3"),
        ("boatId:ID", "boatId:ID(Boat-ID)"),
        ("sailorId:ID", "sailorId:ID(Sailor-ID)"),
        ("START_ID", "START_ID(Sailor-ID)"),
        ("END_ID", "END_ID(Boat-ID)"),
        (",:TYPE", ""),
        (",SAILED", ""),
    ]:
        files = {name: text.replace(old, new) for name, text in files.items()}
    graph = folder.load_both(*FLAGS[:2], "--relationships=SAILED=crew.csv", **files)
    check_base(folder, graph)
    assert [row["boatId"] for row in graph.rows[:3]] == ["1", "2", "3"]


@pytest.mark.parametrize(
    "name, row, flag, words",
    [
        ("crew", "dee,Stowaway,b1,SAILED", "--skip-bad-relationships", ["crew.csv:11", '"dee"']),
        (
            "sailors",
            "bo,Another Bo,Diver",
            "--skip-duplicate-nodes",
            ["sailors.csv:5", "sailors.csv:3"],
        ),
    ],
    ids=["10_a_missing_start", "11_a_repeated_id"],
)
def test_bad_entries(folder, name, row, flag, words):
    files = {**FILES, name: FILES[name] + row + "\n"}
    says(folder.fail(*FLAGS, **files), flag, *words)
    check_base(folder, folder.load_both(*FLAGS, flag))
    folder.load(*FLAGS, flag + "=true", "--report-file=import.report")
    assert [json.loads(line)["row"] for line in folder.read("import.report").splitlines()] == [row]
    other = ({"--skip-bad-relationships", "--skip-duplicate-nodes"} - {flag}).pop()
    says(folder.fail(*FLAGS, other), flag)
    says(folder.fail(*FLAGS, flag, "--bad-tolerance=0"), "1 bad row")
