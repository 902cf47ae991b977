// Uses the demo store through Neo4j's Java driver: java -ea JavaDriver.java URL PASSWORD
import java.time.LocalDate;
import java.util.Map;
import org.neo4j.driver.AuthTokens;
import org.neo4j.driver.GraphDatabase;
import org.neo4j.driver.exceptions.ClientException;

class JavaDriver {
    public static void main(String[] arguments) {
        var token = AuthTokens.basic("graphkiln", arguments[1]);
        try (var driver = GraphDatabase.driver(arguments[0], token); var session = driver.session()) {
            driver.verifyConnectivity();
            var text = "MATCH p = (s:Ship)-->() WHERE s.launched = $day RETURN p";
            Map<String, Object> parameters = Map.of("day", LocalDate.of(1998, 4, 17));
            var result = driver.executableQuery(text).withParameters(parameters).execute();
            assert result.records().get(0).get("p").asPath().start().get("name").asString().equals("Fulmar");
            assert result.summary().database().name().equals("neo4j");

            assert session.run("EXPLAIN " + text).consume().plan().children().size() == 1;
            assert session.run("PROFILE MATCH (s:Ship) RETURN s").consume().profile().records() == 3;
            assert session.executeRead(work -> work.run("UNWIND range(1, 5000) AS n RETURN n").list()).size() == 5000;
            assert session.lastBookmarks().size() == 1;
            assert session.run("MATCH (n:Shop) RETURN n").consume().gqlStatusObjects().stream()
                .anyMatch(status -> status.statusDescription().contains("Shop"));
            session.run("CREATE ()").consume();
        } catch (ClientException error) {
            System.out.println(error.code());
        }
    }
}
