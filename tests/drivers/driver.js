// Uses the demo store through Neo4j's JavaScript driver: node driver.js URL PASSWORD
const assert = require("assert").strict;
const neo4j = require("neo4j-driver");

const [url, password] = process.argv.slice(2);
const driver = neo4j.driver(url, neo4j.auth.basic("graphkiln", password));
const { types, int } = neo4j;

async function one(text, parameters) {
  const { records } = await driver.executeQuery(text, parameters);
  assert.equal(records.length, 1);
  return records[0].get(0);
}

async function inSession(work) {
  const session = driver.session({ fetchSize: 7, database: "ferries" });
  await work(session).finally(() => session.close());
}

async function values() {
  const ints = ["-9223372036854775808", -2147483649, -32769, -129, -17, -16, 127, 128, 32768, 2147483648].map((n) => int(n));
  const sized = [15, 16, 256, 70000].flatMap((n) => ["é".repeat(n), Array(n).fill(true), Object.fromEntries(Array.from({ length: n }, (_, i) => [`k${i}`, null]))]);
  const plain = [null, false, -0, 1.5, NaN, Infinity, "", ...ints, ...sized, [[], {}]];
  assert.deepEqual(await one("RETURN $plain", { plain }), plain);
  for (const [value, text] of [
    [new types.Date(1969, 12, 31), "date('1969-12-31')"],
    [new types.LocalTime(1, 2, 3, 4), "localtime('01:02:03.000000004')"],
    [new types.Time(0, 30, 0, 0, 7200), "time('00:30+02:00')"],
    [new types.LocalDateTime(1900, 2, 3, 4, 5, 6, 7), "localdatetime('1900-02-03T04:05:06.000000007')"],
    [new types.DateTime(2020, 2, 3, 4, 5, 6, 0, -3600), "datetime('2020-02-03T04:05:06-01:00')"],
    [new types.DateTime(2020, 7, 3, 4, 5, 6, 0, 7200, "Europe/Oslo"), "datetime('2020-07-03T04:05:06[Europe/Oslo]')"],
    [new types.Duration(14, -3, -5, 6), "duration({months: 14, days: -3, seconds: -5, nanoseconds: 6})"],
    [new types.Point(int(7203), 1.5, 2), "point({x: 1.5, y: 2})"],
    [new types.Point(int(4979), 10, 60, 5), "point({longitude: 10, latitude: 60, height: 5})"],
  ]) {
    const [same, back] = await one(`RETURN [$value = ${text}, ${text}]`, { value });
    assert.deepEqual([same, back.constructor, String(back)], [true, value.constructor, String(value)]);
  }
}

async function elements() {
  const [path, edge] = await one("MATCH p = (:Ship {id: 1})-->(:Port)<-[r]-(:Ship {id: 3}) RETURN [p, r]");
  assert.deepEqual([path.start.labels, path.start.properties.name, path.end.properties.id], [["Ship", "Ferry"], "Fulmar", int(3)]);
  assert.deepEqual(path.segments[1].relationship, edge);
  assert.deepEqual([edge.type, edge.startNodeElementId], ["BASED_AT", path.end.elementId]);
}

async function transactions(session) {
  const count = "UNWIND range(1, 50) AS n RETURN n";
  assert.equal((await session.run(count)).records.length, 50);
  assert.equal((await session.executeRead((work) => work.run(count))).summary.queryType, "r");
  const transaction = session.beginTransaction();
  const results = [transaction.run(count), transaction.run(count)].map((result) => result[Symbol.asyncIterator]());
  for (let n = 1; n <= 20; n++)
    for (const result of results) assert.deepEqual((await result.next()).value.get("n"), int(n));
  await Promise.all(results.map((result) => result.return()));
  await transaction.commit();
  await session.beginTransaction().rollback();
  for await (const record of session.run("UNWIND range(1, 9000000000000) AS n RETURN n"))
    if (record.get("n").equals(30)) break;
}

async function failures(session) {
  const fails = (code, ...request) => assert.rejects(() => session.run(...request), { code: `Neo.ClientError.${code}` });
  await fails("Statement.SyntaxError", "RETURN");
  await fails("Statement.AccessMode", "CREATE ()");
  await fails("Statement.ParameterMissing", "RETURN $lost");
  await fails("Statement.ArithmeticError", "UNWIND range(20, 0, -1) AS n RETURN 1 / n");
  await fails("Request.Invalid", "RETURN $bytes", { bytes: new Int8Array(3) });
  await fails("Transaction.TransactionTimedOut", "UNWIND range(1, 9000000000000) AS n RETURN count(*)", {}, { timeout: 50 });
  const { summary } = await session.run("MATCH (n:Shop) RETURN n");
  assert.match(summary.notifications[0].description, /no label "Shop"/);
  const stranger = neo4j.driver(url, neo4j.auth.basic("graphkiln", "guess"));
  await assert.rejects(stranger.getServerInfo(), { code: "Neo.ClientError.Security.Unauthorized" });
  await stranger.close();
}

function operators(plan) {
  return [plan, ...plan.children.flatMap(operators)];
}

async function summaries(session) {
  const text = "MATCH (s:Ship) RETURN s.name AS name ORDER BY name";
  const plain = await session.run(text);
  assert.deepEqual([plain.summary.database.name, plain.summary.hasPlan()], ["ferries", false]);
  assert.match(session.lastBookmarks()[0], /^graphkiln:[0-9a-f]{32}$/);
  const explained = await session.run(`EXPLAIN ${text} LIMIT $unknown`);
  assert.deepEqual([explained.records, explained.summary.hasProfile()], [[], false]);
  assert.match(operators(explained.summary.plan).pop().arguments.Details, /Ship/);
  const profiled = await session.run(`PROFILE ${text}`);
  assert.deepEqual(profiled.records, plain.records);
  assert.deepEqual(new Set(operators(profiled.summary.profile).map((step) => step.rows)), new Set([plain.records.length]));
  const discarded = await session.run("PROFILE UNWIND range(1, 5000) AS n RETURN n").summary();
  assert.equal(discarded.profile.rows, 5000);
}

async function notifications() {
  const notes = async (from, notificationFilter) => {
    const session = from.session({ notificationFilter });
    const { summary } = await session.executeRead((work) => work.run("MATCH (n:Shop) RETURN n"));
    assert.deepEqual([summary.database.name, session.lastBookmarks().length], ["neo4j", 1]);
    await session.close();
    return summary.notifications.length;
  };
  const quiet = neo4j.driver(url, neo4j.auth.basic("graphkiln", password), { notificationFilter: { minimumSeverityLevel: "OFF" } });
  const filters = [undefined, { minimumSeverityLevel: "OFF" }, { minimumSeverityLevel: "WARNING" }, { disabledCategories: ["UNRECOGNIZED"] }, { disabledCategories: ["HINT"] }];
  assert.deepEqual(await Promise.all(filters.map((filter) => notes(driver, filter))), [1, 0, 1, 0, 1]);
  assert.deepEqual(await Promise.all(filters.map((filter) => notes(quiet, filter))), [0, 0, 1, 0, 0]);
  await quiet.close();
}

async function main() {
  assert.equal(String((await driver.getServerInfo()).protocolVersion), "5.4");
  await values();
  await elements();
  await inSession(transactions);
  await inSession(failures);
  await inSession(summaries);
  await notifications();
  const numbers = [...Array(40).keys()];
  assert.deepEqual(await Promise.all(numbers.map((n) => one("RETURN $n", { n }))), numbers);
  await driver.close();
  console.log("done");
}

main();
