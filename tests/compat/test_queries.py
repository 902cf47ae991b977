"""Read queries give Neo4j's answers."""
from neo4j import GraphDatabase

from real_neo4j import Neo4j
from serving import Server


def test_both_answer_through_one_driver(ports, tmp_path):
    query = "UNWIND [1, 2.5, 'a', date('2014-02-03')] AS x RETURN x"
    with Neo4j(tmp_path / "neo4j").serve() as theirs, Server(ports) as server:
        auth = ("graphkiln", server.password)
        with GraphDatabase.driver(f"bolt://127.0.0.1:{server.bolt}", auth=auth) as ours:
            assert ours.execute_query(query).records == theirs.execute_query(query).records
