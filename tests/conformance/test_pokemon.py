"""DataStax's Pokemon graph has the figures that they publish."""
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
