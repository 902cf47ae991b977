"""DataStax's Pokemon graph has the figures that they publish."""
import csv
import re
from collections import Counter


def test_counts_and_the_whole_degree_histogram(folder, shared):
    lines = (shared / "data/pokemon/published-verify.txt").read_text().splitlines()
    vertices, edges, histogram, evolutions = [line.split("|")[1] for line in lines[:4]]
    folder.run("build", shared / "cases/pokemon/mapping.yaml", "-o", "store.gk")
    folder.run("verify", "store.gk")
    graph = folder.graph()
    assert (len(graph.vertices), len(graph.edges)) == (int(vertices), int(edges)) == (3944, 389014)
    degrees = Counter(end for edge in graph.edges for end in (edge.start, edge.end))
    assert Counter(degrees[id] for id in range(len(graph.vertices))) == {
        int(degree): int(count) for degree, count in re.findall(r"(\d+)=(\d+)", histogram)
    }
    assert sorted(
        end
        for start, kind, end in graph.links("pokemon")
        if (start, kind) == ("eevee", "evolves_to")
    ) == evolutions.split(", ")


def test_suggest_finds_the_keys_and_the_ends_of_edges(folder, shared):
    data = shared / "data/pokemon"
    text = folder.run("suggest", *sorted(data.glob("*/*.csv"))).stdout
    folder.write("mapping.yaml", text)
    folder.run("build", "mapping.yaml", "-o", "store.gk")
    spaces = folder.info()["key_spaces"]
    sources = {part.split()[0]: part for part in text.split("  - name: ")[1:]}
    label_of = {}
    for file in data.glob("vertices/*.csv"):
        key = file.read_text().split(",")[0]
        label_of[key] = re.search(r"label: (\w+)", sources[file.stem])[1]
        assert spaces[label_of[key]]["key"] == [{"name": key, "type": "int"}]
    label_of["from_id"] = label_of["to_id"] = "Pokemon"
    found = 0
    for file in data.glob("edges/*.csv"):
        columns = re.split(r"[,\r\n]", file.read_text())[:2]
        ends = re.findall(r"(?:from|to): \{label: (\w+), key: (\w+)", sources[file.stem])
        found += ends == [(label_of.get(column), column) for column in columns]
    assert found >= 10


def test_has_location_links_to_the_locations_by_their_index(folder, shared):
    places = shared / "data/pokemon/vertices/locations.csv"
    sightings = shared / "data/pokemon/edges/pokemon_has_location_index.csv"
    known, wanted = (
        [row["game_index"] for row in csv.DictReader(file.read_text().splitlines())]
        for file in (places, sightings)
    )
    matches = [known.count(index) for index in wanted]
    mapping = f"""
        labels:
          Pokemon: {{key: pokemon_id}}
          Location: {{key: location_id, types: {{game_index: int}}, index: [game_index]}}
        sources:
          - {{file: {places}, vertices: [{{label: Location}}]}}
          - file: {sightings}
            edges:
              - type: has_location
                from: {{label: Pokemon, missing: create}}
                to: {{label: Location, by: game_index, key: game_index, on_ambiguous: error}}
    """
    folder.build(mapping, "--max-bad-rows", "all")
    assert folder.counts()["has_location"] == matches.count(1)
    reported = sorted(problem["count"] for problem in folder.summary["problems"])
    assert reported == sorted([matches.count(0), sum(count > 1 for count in matches)])
    folder.build(mapping.replace("on_ambiguous: error", "on_ambiguous: all, missing: skip"))
    assert folder.counts()["has_location"] == sum(matches)
