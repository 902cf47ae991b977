"""Neo4j 3's spelling of the import's flags gets the newer one as advice."""
import pytest

from harness import says


@pytest.mark.parametrize(
    "old, new",
    [
        (["--nodes:Thing", "f.csv"], "--nodes=Thing=f.csv"),
        (["--nodes:A:B=h.csv,f.csv"], "--nodes=A:B=h.csv,f.csv"),
        (["--nodes=n.csv", "--relationships:TYPE", "f.csv"], "--relationships=TYPE=f.csv"),
        (["--nodes:Thing"], "--nodes=Thing=FILE"),
    ],
)
def test_a_label_after_a_colon(folder, old, new):
    says(folder.fail(*old, code=2), "Neo4j 3", f"write {new}")
