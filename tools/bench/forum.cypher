// Queries on forum. The line above each gives its kind and its name.
//
// Ladybug lets a match take one edge twice, and Cypher does not, so each pattern rules that out or
// is not affected by it. Where Ladybug spells something otherwise, a line gives the replacement.

// lookup: a person's profile
MATCH (p:Person {id: $id})-[:LIVES_IN]->(c:City) RETURN p.name, p.gender, p.age, c.name;

// lookup: a message
MATCH (m:Message {id: $id}) RETURN m.text, m.created;

// lookup: a message's author
MATCH (m:Message {id: $id})-[:CREATOR]->(p:Person) RETURN p.id, p.name;

// lookup: a person's friends
MATCH (p:Person {id: $id})-[k:KNOWS]-(f:Person)
RETURN f.id, f.name, k.since ORDER BY k.since DESC, f.id;

// lookup: a person's latest messages
MATCH (p:Person {id: $id})<-[:CREATOR]-(m:Message)
RETURN m.id, m.text, m.created ORDER BY m.created DESC, m.id LIMIT 10;

// lookup: replies and their authors
MATCH (m:Message {id: $id})<-[:REPLY_OF]-(r:Message)-[:CREATOR]->(p:Person)
RETURN r.id, r.text, p.name ORDER BY r.id;

// traversal: friends' recent messages
MATCH (p:Person {id: $id})-[:KNOWS]-(f:Person)<-[:CREATOR]-(m:Message)
WHERE m.created < date('2018-01-01')
RETURN f.name, m.id, m.text, m.created ORDER BY m.created DESC, m.id LIMIT 20;

// traversal: friends of friends, by shared friends
MATCH (p:Person {id: $id})-[:KNOWS]-(:Person)-[:KNOWS]-(c:Person)
WHERE c.id <> p.id AND NOT EXISTS { MATCH (p)-[:KNOWS]-(c) }
RETURN c.id AS id, count(*) AS shared ORDER BY shared DESC, id LIMIT 10;

// traversal: people within three hops
MATCH (p:Person {id: $id})-[:KNOWS*1..3]-(f:Person) WHERE f.id <> p.id AND f.age = 30
RETURN count(DISTINCT f.id);

// traversal: tags among friends
MATCH (p:Person {id: $id})-[:KNOWS]-(:Person)<-[:CREATOR]-(:Message)-[:TAGGED]->(t:Tag)
RETURN t.name AS tag, count(*) AS uses ORDER BY uses DESC, tag LIMIT 10;

// traversal: who likes a person's messages
MATCH (p:Person {id: $id})<-[:CREATOR]-(m:Message)<-[:LIKES]-(fan:Person)
RETURN fan.id AS id, count(*) AS likes, max(m.created) AS latest ORDER BY likes DESC, id LIMIT 20;

// traversal: friends' forums
MATCH (p:Person {id: $id})-[:KNOWS]-(:Person)<-[:MEMBER]-(f:Forum)
RETURN f.id AS id, f.title AS title, count(*) AS friends ORDER BY friends DESC, id LIMIT 20;

// traversal: people with the same interests
MATCH (p:Person {id: $id})-[:INTEREST]->(:Tag)<-[:INTEREST]-(o:Person) WHERE o.id <> p.id
RETURN o.id AS id, count(*) AS shared ORDER BY shared DESC, id LIMIT 10;

// traversal: a message's thread
MATCH (m:Message {id: $id})-[:REPLY_OF*0..30]->(post:Message)<-[:HOLDS]-(f:Forum)
RETURN post.id, f.title;

// traversal: the shortest path to the first person
// Ladybug: shortestPath((a)-[:KNOWS*..6]-(b)) => (a)-[:KNOWS* SHORTEST 1..6]-(b)
MATCH (a:Person {id: $id}), (b:Person {id: 12345}) WHERE a.id <> b.id
MATCH p = shortestPath((a)-[:KNOWS*..6]-(b)) RETURN length(p);

// pattern: a chain of five edges
MATCH (:Country)<-[:PART_OF]-(:City)<-[:LIVES_IN]-(:Person)<-[:CREATOR]-(:Message)
      <-[:REPLY_OF]-(:Message)-[:TAGGED]->(:Tag)
RETURN count(*);

// pattern: replies between friends
MATCH (a:Person)-[:KNOWS]-(b:Person),
      (a)<-[:CREATOR]-(:Message)-[:REPLY_OF]->(:Message)-[:CREATOR]->(b)
RETURN count(*);

// pattern: triangles
MATCH (a:Person)-[:KNOWS]->(b:Person)-[:KNOWS]->(c:Person), (a)-[:KNOWS]->(c) RETURN count(*);

// pattern: friends in one city
MATCH (c:City)<-[:LIVES_IN]-(:Person)-[:KNOWS]->(:Person)-[:LIVES_IN]->(c) RETURN count(*);

// pattern: a star around messages
MATCH (:Tag)<-[:TAGGED]-(m:Message)-[:CREATOR]->(:Person), (m)<-[:LIKES]-(:Person),
      (m)<-[:REPLY_OF]-(:Message)
RETURN count(*);

// pattern: replies with another tag
MATCH (a:Tag)<-[:TAGGED]-(:Message)<-[:REPLY_OF]-(:Message)-[:TAGGED]->(b:Tag) WHERE a.id <> b.id
RETURN count(*);

// pattern: optional likes
MATCH (:Forum)-[:HOLDS]->(m:Message) OPTIONAL MATCH (m)<-[:LIKES]-(p:Person)
RETURN count(*), count(p.id);

// pattern: posts by people who are no members
MATCH (f:Forum)-[:HOLDS]->(:Message)-[:CREATOR]->(p:Person)
WHERE NOT EXISTS { MATCH (f)-[:MEMBER]->(p) } RETURN count(*);

// pattern: two hops and an interest
MATCH (:Person)-[:KNOWS]->(:Person)-[:KNOWS]->(:Person)-[:INTEREST]->(:Tag) RETURN count(*);

// analytics: messages by language
MATCH (m:Message) RETURN m.lang AS lang, count(*), avg(m.score), max(m.score) ORDER BY lang;

// analytics: messages by year
// Ladybug: m.created.year => date_part('year', m.created)
MATCH (m:Message) RETURN m.created.year AS year, count(*) ORDER BY year;

// analytics: a range of dates and scores
MATCH (m:Message)
WHERE m.created >= date('2014-01-01') AND m.created < date('2015-01-01') AND m.score > 1000
RETURN count(*), min(m.score);

// analytics: a search in text
MATCH (m:Message) WHERE m.text CONTAINS 'kalo' RETURN count(*);

// analytics: the best messages
MATCH (m:Message) RETURN m.id, m.text, m.score ORDER BY m.score DESC, m.id LIMIT 100;

// analytics: distinct texts
MATCH (m:Message) RETURN count(DISTINCT m.text);

// analytics: the most used tags
MATCH (:Message)-[:TAGGED]->(t:Tag)
RETURN t.name AS tag, count(*) AS uses ORDER BY uses DESC, tag LIMIT 20;

// analytics: scores by country
MATCH (m:Message)-[:CREATOR]->(:Person)-[:LIVES_IN]->(:City)-[:PART_OF]->(c:Country)
RETURN c.name AS country, count(*), avg(m.score) ORDER BY country;

// analytics: the distribution of degrees
MATCH (p:Person)-[:KNOWS]-(:Person) WITH p, count(*) AS degree
RETURN degree, count(*) ORDER BY degree;

// analytics: likes by gender and age
MATCH (p:Person)-[:LIKES]->(m:Message) WHERE m.score >= 100
RETURN p.gender AS gender, CASE WHEN p.age < 40 THEN 'young' ELSE 'old' END AS band, count(*)
ORDER BY gender, band;

// analytics: new friendships by city
MATCH (c:City)<-[:LIVES_IN]-(:Person)-[k:KNOWS]->(:Person) WHERE k.since >= date('2019-01-01')
RETURN c.name AS city, count(*) AS made ORDER BY made DESC, city LIMIT 10;

// analytics: distinct authors by forum
MATCH (f:Forum)-[:HOLDS]->(:Message)-[:CREATOR]->(p:Person)
RETURN f.id AS id, count(DISTINCT p.id) AS authors ORDER BY authors DESC, id LIMIT 10;
