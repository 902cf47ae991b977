"""DataStax's Pokemon graph has the figures that they publish."""
import csv
import re
from collections import Counter


def check_published(folder, shared):
    lines = (shared / "data/pokemon/published-verify.txt").read_text().splitlines()
    vertices, edges, histogram, evolutions = [line.split("|")[1] for line in lines[:4]]
    folder.run("verify", "store.gk")
    graph = folder.graph()
    assert (len(graph.vertices), len(graph.edges)) == (int(vertices), int(edges)) == (3944, 389014)
    degrees = Counter(end for edge in graph.edges for end in (edge.start, edge.end))
    assert Counter(degrees[id] for id in range(len(graph.vertices))) == {
        int(degree): int(count) for degree, count in re.findall(r"(\d+)=(\d+)", histogram)
    }
    text = "MATCH ({pokemon: 'eevee'})-[:evolves_to]->(p) RETURN p.pokemon AS name ORDER BY name"
    assert folder.query(text) == [[name] for name in evolutions.split(", ")]


def test_counts_and_the_whole_degree_histogram(folder, shared):
    folder.run("build", shared / "cases/pokemon/mapping.yaml", "-o", "store.gk")
    check_published(folder, shared)


def loader_script(data):
    """A file's first column is its key, and those of an edge file name its ends' keys."""
    lines = ["config create_schema: true, load_new: true", "inputpath = '/path/to/data/'"]
    labels = {"game_index": "locations"}

    def load(file, block):
        path = f"inputpath + '{file.parent.name}/' + \"{file.name}\""
        lines.append(f"{file.stem}File = File.csv({path}).delimiter(',')")
        lines.append(f"load({file.stem}File).{block}")

    for file in sorted(set(data.glob("vertices/*.csv")) - {data / "vertices/genders.csv"}):
        key = file.read_text().split(",")[0]
        labels[key] = file.stem
        load(file, f'asVertices {{\n label "{file.stem}"\n key "{key}"\n}}')
    for file in sorted(data.glob("edges/*.csv")):
        ends = ""
        for end, column in zip(["outV", "inV"], re.split(r"[,\r\n]", file.read_text())):
            key = column if column in labels else "pokemon_id"
            ends += f' {end} "{column}", {{\n label "{labels[key]}"\n key "{key}"\n }}\n'
        load(file, f'asEdges {{\n label "{file.stem.removeprefix("pokemon_")}"\n{ends}}}')
    return "\n".join(lines)


def test_a_graph_loader_script_gives_the_same(folder, shared):
    data = shared / "data/pokemon"
    folder.write("poke.groovy", loader_script(data))
    folder.load_both("poke.groovy", "--var", f"inputpath={data}/")
    assert folder.summary["counts"]["vertices"]["created"] == 718 + 33
    check_published(folder, shared)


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
