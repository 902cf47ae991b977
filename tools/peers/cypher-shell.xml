<!-- Names the cypher-shell that `make compat` runs. Maven Central has none of the later series. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphkiln</groupId>
  <artifactId>cypher-shell</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>cypher-shell</artifactId>
      <version>5.26.30</version>
    </dependency>
  </dependencies>
</project>
