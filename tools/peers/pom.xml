<!-- Names the Neo4j that `make compat` and `make bench` run. Nothing is compiled against it. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphkiln</groupId>
  <artifactId>peers</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>2026.08.1</version>
    </dependency>
  </dependencies>
</project>
