// Queries on forum. The line above each gives its kind and its name.
//
// Ladybug lets a match take one edge twice, and Cypher does not, so each pattern rules that out or
// is not affected by it. Where Ladybug spells something otherwise, a line gives the replacement.
// It lacks the forms of the kind "paths", which only Neo4j is asked.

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

// paths: ever older friends
MATCH (:Person {id: $id}) ((a)-[:KNOWS]-(b) WHERE b.age > a.age){1,3} RETURN count(*);

// paths: all the ever older friends that can be reached
MATCH (:Person {id: $id}) ((a)-[:KNOWS]->(b) WHERE b.age > a.age)+ (c) RETURN count(DISTINCT c);

// paths: fans of fans
MATCH (:Person {id: $id}) (()<-[:CREATOR]-()<-[:LIKES]-()){1,2} (fan) RETURN count(DISTINCT fan);

// paths: the five shortest to the first person
MATCH p = SHORTEST 5 (:Person {id: $id})-[:KNOWS]-+(:Person {id: 12345}) RETURN length(p);

// paths: all the shortest through people over 30
MATCH p = ALL SHORTEST (:Person {id: $id}) (()-[:KNOWS]-(b WHERE b.age > 30))+ (:Person {id: 12345})
RETURN count(p);

// paths: the shortest to each city within three handshakes
MATCH p = ANY SHORTEST (:Person {id: $id})-[:KNOWS]->{1,3}()-[:LIVES_IN]->(:City) RETURN sum(length(p));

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

// A model that had seen only the schema wrote the rest, as an application might ask them.

// application: people you may know, by mutual friends and shared interests
MATCH (p:Person {id: $id})-[:KNOWS]-(f:Person)-[:KNOWS]-(c:Person)
WHERE c.id <> p.id AND NOT EXISTS { MATCH (p)-[:KNOWS]-(c) }
WITH p, c, count(DISTINCT f.id) AS mutual
OPTIONAL MATCH (p)-[:INTEREST]->(t:Tag)<-[:INTEREST]-(c)
WITH c, mutual, count(DISTINCT t.id) AS shared
RETURN c.id AS personId, c.name AS personName, mutual, shared, 2 * mutual + shared AS points
ORDER BY points DESC, personId
LIMIT 20;

// application: second page of the news feed with like and reply counts
MATCH (p:Person {id: $id})-[:KNOWS]-(f:Person)<-[:CREATOR]-(m:Message)
WHERE m.created >= date('2016-01-01')
WITH DISTINCT f, m
WITH f, m
ORDER BY m.created DESC, m.id, f.id
SKIP 25 LIMIT 25
RETURN m.id AS messageId, f.name AS author, left(m.text, 40) AS preview, m.created AS posted,
       COUNT { MATCH (m)<-[:LIKES]-(:Person) } AS likeCount,
       COUNT { MATCH (m)<-[:REPLY_OF]-(:Message) } AS replyCount
ORDER BY posted DESC, messageId;

// application: participants in the thread around a message
MATCH (m:Message {id: $id})-[:REPLY_OF*0..20]->(opener:Message)
WHERE NOT EXISTS { MATCH (opener)-[:REPLY_OF]->(:Message) }
WITH DISTINCT opener
MATCH (opener)<-[:REPLY_OF*0..20]-(r:Message)-[:CREATOR]->(a:Person)
RETURN a.id AS personId, a.name AS personName, count(DISTINCT r.id) AS written,
       min(r.created) AS firstSeen, max(r.score) AS bestScore
ORDER BY written DESC, firstSeen, personId
LIMIT 100;

// application: forums my friends are in that I have not joined
MATCH (p:Person {id: $id})-[:KNOWS]-(f:Person)<-[:MEMBER]-(fo:Forum)
WHERE NOT EXISTS { MATCH (fo)-[:MEMBER]->(p) }
WITH fo, count(DISTINCT f.id) AS friendsInside
ORDER BY friendsInside DESC, fo.id
LIMIT 15
OPTIONAL MATCH (fo)-[:HOLDS]->(m:Message)
RETURN fo.id AS forumId, fo.title AS forumTitle, friendsInside, count(m.id) AS posts,
       max(m.created) AS latestPost
ORDER BY friendsInside DESC, forumId;

// application: compatriots of about my age within three handshakes
MATCH (p:Person {id: $id})-[:LIVES_IN]->(:City)-[:PART_OF]->(home:Country)
WITH p, home
MATCH (p)-[:KNOWS*1..3]-(o:Person)
WHERE o.id <> p.id AND abs(o.age - p.age) <= 5
WITH DISTINCT home, o
MATCH (o)-[:LIVES_IN]->(ci:City)-[:PART_OF]->(home)
RETURN o.id AS personId, o.name AS personName, o.age AS years, ci.name AS cityName
ORDER BY cityName, personName, personId
LIMIT 100;

// application: messages liked by the people whose likes resemble mine
MATCH (p:Person {id: $id})-[:LIKES]->(seen:Message)<-[:LIKES]-(peer:Person)
WHERE peer.id <> p.id
WITH p, peer, count(DISTINCT seen.id) AS inCommon
ORDER BY inCommon DESC, peer.id
LIMIT 50
MATCH (peer)-[:LIKES]->(rec:Message)-[:CREATOR]->(a:Person)
WHERE a.id <> p.id AND NOT EXISTS { MATCH (p)-[:LIKES]->(rec) }
RETURN rec.id AS messageId, a.name AS author, rec.score AS messageScore, sum(inCommon) AS weight
ORDER BY weight DESC, messageScore DESC, messageId
LIMIT 20;

// application: inbox of replies, marked by my relation to the sender
MATCH (p:Person {id: $id})<-[:CREATOR]-(mine:Message)<-[:REPLY_OF]-(r:Message),
      (r)-[:CREATOR]->(a:Person)
WHERE a.id <> p.id
OPTIONAL MATCH (p)-[k:KNOWS]-(a)
WITH mine, r, a, min(k.since) AS friendsSince
RETURN r.id AS replyId, mine.id AS originalId, a.name AS sender, r.created AS posted,
       CASE WHEN friendsSince IS NULL THEN 'stranger'
            WHEN friendsSince <= r.created THEN 'friend'
            ELSE 'became a friend later' END AS relation
ORDER BY posted DESC, replyId, originalId
LIMIT 50;

// application: pairs of strangers who like each other's messages
MATCH (a:Person)-[:LIKES]->(mb:Message)-[:CREATOR]->(b:Person)
WHERE a.id < b.id
WITH a, b, count(DISTINCT mb.id) AS likesGiven
MATCH (b)-[:LIKES]->(ma:Message)-[:CREATOR]->(a)
WITH a, b, likesGiven, count(DISTINCT ma.id) AS likesBack
WHERE NOT EXISTS { MATCH (a)-[:KNOWS]-(b) }
RETURN a.id AS firstId, b.id AS secondId, likesGiven, likesBack, likesGiven + likesBack AS total
ORDER BY total DESC, firstId, secondId
LIMIT 50;

// application: possible duplicate accounts with the same name and a similar age
MATCH (a:Person)-[:LIVES_IN]->(ca:City)
MATCH (b:Person)-[:LIVES_IN]->(cb:City)
WHERE a.name = b.name AND a.id < b.id AND a.gender = b.gender
  AND (abs(a.age - b.age) <= 2 OR ca.id = cb.id)
RETURN a.id AS firstId, b.id AS secondId, toUpper(a.name) AS sharedName,
       ca.name + ' / ' + cb.name AS cities, abs(a.age - b.age) AS ageGap
ORDER BY ageGap, firstId, secondId
LIMIT 200;

// application: keyword search over message text and tag names
MATCH (m:Message)-[:CREATOR]->(a:Person)
WHERE m.created >= date('2019-01-01') AND m.score >= 200
  AND (toLower(m.text) CONTAINS 'kalomi'
       OR EXISTS { MATCH (m)-[:TAGGED]->(t:Tag) WHERE t.name STARTS WITH 'kalo' })
OPTIONAL MATCH (fo:Forum)-[:HOLDS]->(m)
RETURN m.id AS messageId, left(m.text, 60) AS snippet, size(m.text) AS textLength,
       a.name AS author, coalesce(fo.title, '(reply)') AS place, m.score AS messageScore
ORDER BY messageScore DESC, messageId, place
LIMIT 50;

// application: well-rated posts that nobody answered or liked
MATCH (fo:Forum)-[:HOLDS]->(m:Message)-[:CREATOR]->(a:Person)
WHERE m.score >= 1000 AND m.created < date('2018-01-01')
  AND NOT EXISTS { MATCH (m)<-[:REPLY_OF]-(:Message) }
  AND NOT EXISTS { MATCH (m)<-[:LIKES]-(:Person) }
RETURN fo.id AS forumId, fo.title AS forumTitle, m.id AS messageId, a.name AS author,
       m.score AS messageScore
ORDER BY messageScore DESC, messageId, forumId
LIMIT 100;

// application: authors who answer a reply to their message in another language
MATCH (m1:Message)<-[:REPLY_OF]-(m2:Message)<-[:REPLY_OF]-(m3:Message),
      (m1)-[:CREATOR]->(a:Person)<-[:CREATOR]-(m3), (m2)-[:CREATOR]->(b:Person)
WHERE m1.id <> m3.id AND a.id <> b.id AND m3.lang <> m1.lang
RETURN a.id AS personId, a.name AS personName, count(*) AS exchanges,
       count(DISTINCT b.id) AS partners, max(m3.created) AS latest
ORDER BY exchanges DESC, personId
LIMIT 50;

// application: three most active authors of 2019 in each country
MATCH (m:Message)-[:CREATOR]->(a:Person)-[:LIVES_IN]->(:City)-[:PART_OF]->(co:Country)
WHERE m.created >= date('2019-01-01')
WITH co, a, count(*) AS written
WITH co, collect({pid: a.id, n: written}) AS board
UNWIND board AS entry
WITH co, board, entry.pid AS personId, entry.n AS written
UNWIND board AS rival
WITH co, personId, written, rival.pid AS rivalId, rival.n AS rivalWritten
WHERE rivalWritten > written OR (rivalWritten = written AND rivalId <= personId)
WITH co, personId, written, count(*) AS place
WHERE place <= 3
RETURN co.id AS countryId, co.name AS countryName, place, personId, written
ORDER BY countryId, place;

// application: tags that grew most from 2018 to 2019
MATCH (m:Message)-[:TAGGED]->(t:Tag)
WHERE m.created >= date('2018-01-01') AND m.created < date('2020-01-01')
WITH t, sum(CASE WHEN m.created < date('2019-01-01') THEN 1 ELSE 0 END) AS earlier,
     sum(CASE WHEN m.created >= date('2019-01-01') THEN 1 ELSE 0 END) AS later
WHERE earlier >= 5 AND later > earlier
RETURN t.id AS tagId, t.name AS tagName, earlier, later,
       100 * (later - earlier) / earlier AS growthPercent
ORDER BY growthPercent DESC, tagId
LIMIT 30;

// application: writing habits by age band, gender and language
MATCH (m:Message)-[:CREATOR]->(a:Person)
WITH m, a, CASE WHEN a.age < 25 THEN '16-24' WHEN a.age < 45 THEN '25-44'
                WHEN a.age < 65 THEN '45-64' ELSE '65-80' END AS band
RETURN band, a.gender AS sex, m.lang AS writtenIn, count(*) AS messages,
       count(DISTINCT a.id) AS authors, avg(m.score) AS meanScore, max(size(m.text)) AS longest
ORDER BY band, sex, writtenIn;

// application: multilingual forums with the most members who never post there
MATCH (fo:Forum)-[:HOLDS]->(m:Message)
WITH fo, count(*) AS posts, collect(DISTINCT m.lang) AS langs
WHERE posts >= 15 AND size(langs) >= 4
WITH fo, posts, size(langs) AS languages
MATCH (fo)-[:MEMBER]->(u:Person)
WHERE NOT EXISTS { MATCH (fo)-[:HOLDS]->(:Message)-[:CREATOR]->(u) }
RETURN fo.id AS forumId, fo.title AS forumTitle, posts, languages, count(DISTINCT u.id) AS lurkers
ORDER BY lurkers DESC, forumId
LIMIT 25;

// application: how many people reach each level of likes received
MATCH (a:Person)
OPTIONAL MATCH (a)<-[:CREATOR]-(:Message)<-[:LIKES]-(fan:Person)
WHERE fan.id <> a.id
WITH a, count(fan.id) AS received
UNWIND [0, 1, 10, 25, 50, 100, 500, 1000] AS threshold
WITH a, received, threshold
WHERE received >= threshold
RETURN threshold, count(*) AS people, avg(a.age) AS meanAge,
       sum(CASE a.gender WHEN 'f' THEN 1 ELSE 0 END) AS women
ORDER BY threshold;

// application: busiest reply flows between different countries
MATCH (r:Message)-[:REPLY_OF]->(m:Message)
WHERE r.created >= date('2017-01-01') AND r.lang = m.lang
MATCH (r)-[:CREATOR]->(a:Person)-[:LIVES_IN]->(:City)-[:PART_OF]->(src:Country)
MATCH (m)-[:CREATOR]->(b:Person)-[:LIVES_IN]->(:City)-[:PART_OF]->(dst:Country)
WHERE src.id <> dst.id
RETURN src.id AS fromId, src.name AS fromName, dst.id AS toId, dst.name AS toName,
       count(*) AS replies, count(DISTINCT a.id) AS senders, count(DISTINCT b.id) AS receivers
ORDER BY replies DESC, fromId, toId
LIMIT 30;
