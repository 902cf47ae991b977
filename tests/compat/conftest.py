import pytest

from real_neo4j import Neo4j


@pytest.fixture(scope="session")
def theirs(tmp_path_factory):
    """A session with a real Neo4j. A test replaces its graph, and leaves no index behind."""
    with Neo4j(tmp_path_factory.mktemp("neo4j")).serve() as driver:
        with driver.session(notifications_min_severity="OFF") as session:
            yield session
