"""Prints the schema that LangChain finds in the demo store: langchain_client.py URL PASSWORD"""
import sys

from langchain_neo4j import Neo4jGraph

url, password = sys.argv[1:]
graph = Neo4jGraph(url, "graphkiln", password)
assert graph.query("MATCH (s:Ship {id: $id}) RETURN s.name AS a", {"id": 1}) == [{"a": "Fulmar"}]
assert len(graph.structured_schema["metadata"]["constraint"]) == 3
print(graph.schema)
print(Neo4jGraph(url, "graphkiln", password, enhanced_schema=True).schema)
