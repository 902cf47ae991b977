"""Uses the demo store through Neo4j's Python driver: python_driver.py URL PASSWORD"""
import sys
from datetime import date

from neo4j import GraphDatabase
from neo4j.exceptions import ClientError

url, password = sys.argv[1:]
with GraphDatabase.driver(url, auth=("graphkiln", password)) as driver:
    driver.verify_connectivity()
    text = "MATCH p = (s:Ship)-->() WHERE s.launched = $day RETURN p"
    [[path]], summary, _ = driver.execute_query(text, day=date(1998, 4, 17))
    assert (path.start_node["name"], path.relationships[0].type) == ("Fulmar", "BASED_AT")
    assert (summary.database, summary.query_type, summary.plan) == ("neo4j", "r", None)

    records, summary, keys = driver.execute_query(f"EXPLAIN {text}")
    assert (records, keys, summary.plan["operatorType"]) == ([], ["p"], "ProduceResults")
    records, summary, _ = driver.execute_query("PROFILE MATCH (s:Ship) RETURN s", database_="other")
    assert (len(records), summary.profile["rows"], summary.database) == (3, 3, "other")

    with driver.session() as session:
        assert sum(row[0] for row in session.run("UNWIND range(1, 5000) AS n RETURN n")) == 12502500
        assert len(session.last_bookmarks().raw_values) == 1
        statuses = session.run("MATCH (n:Shop) RETURN n").consume().gql_status_objects
        [note] = [status for status in statuses if status.is_notification]
        assert (note.position.column, "Shop" in note.status_description) == (10, True)
        try:
            session.execute_write(lambda work: work.run("CREATE ()"))
        except ClientError as error:
            print(error.code)
