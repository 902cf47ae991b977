# Scenarios of our own in the TCK's form, for testing its harness.
Feature: The harness

  Background:
    Given an empty graph
    And having executed:
      """
      CREATE (a:Pier {name: 'a', built: date('1901-02-03')}), (b:Pier:Old {name: 'b'}), (c {name: 'c'})
      CREATE (a)-[:TO {minutes: 5}]->(b), (c)<-[:TO]-(b)
      """

  Scenario: Set-up that reads, deletes and computes
    And having executed:
      """
      MATCH (x)-[r]->(y) WHERE NOT x:Old
      DELETE r
      CREATE (y)-[:TO]->(x)
      """
    And having executed:
      """
      MATCH (p:Pier)
      CREATE (e:Hut {name: p.name + '0'})
      CREATE (p)-[:HAS]->(e)
      """
    When executing query:
      """
      MATCH p = (:Old)-->()-->() RETURN p
      """
    Then the result should be, in any order:
      | p                                                                                                         |
      | <(:Old:Pier {name: 'b'})-[:TO]->(:Pier {name: 'a', built: '1901-02-03'})-[:HAS]->(:Hut {name: 'a0'})> |

  Scenario Outline: Only the first is right
    When executing query:
      """
      MATCH ()-[r {minutes: 5}]->() RETURN <value> AS v
      """
    Then the result should be, in order:
      | v |
      | 5 |

    Examples:
      | value           |
      | r.minutes       |
      | r.minutes * 1.0 |
      | vector([1], 1)  |

  Scenario: An error that does not come
    When executing query:
      """
      RETURN 1
      """
    Then a SyntaxError should be raised at compile time: UnexpectedSyntax

  Scenario: A write
    When executing query:
      """
      CREATE ()
      """
    Then the result should be empty
