// Loads a workload into a peer, durably, with the peer's default threads and memory; or prints the
// counts of vertices and edges in what it loaded; or times queries on that, as querying.c does.
//   node peers.js load|count|query kuzu|ladybug|duckdb papers|social DIR OUT
// DuckDB is no graph store. It does the same work in SQL: ids by key rank, both edge orders.
const [action, peer, workload, dir, out] = process.argv.slice(2);

const copy = (table, file) =>
  `COPY ${table} FROM '${dir}/${file}' (header=true, auto_detect=false, quote='"')`;
const cypher = {
  papers: [
    "CREATE NODE TABLE Author(id INT64 PRIMARY KEY, name STRING, affiliation STRING)",
    "CREATE NODE TABLE Paper(id INT64 PRIMARY KEY, title STRING, year INT64)",
    "CREATE REL TABLE WROTE(FROM Author TO Paper)",
    copy("Author", "authors.csv"), copy("Paper", "papers.csv"), copy("WROTE", "wrote.csv"),
  ],
  social: [
    "CREATE NODE TABLE User(email STRING PRIMARY KEY, name STRING, age INT64, joined DATE)",
    "CREATE REL TABLE FOLLOWS(FROM User TO User, since DATE, weight DOUBLE)",
    copy("User", "users.csv"), copy("FOLLOWS", "follows.csv"),
  ],
};

const csv = (file) => `read_csv('${dir}/${file}', quote='"')`;
const ranked = (table, file, key) =>
  `CREATE TABLE ${table} AS SELECT row_number() OVER (ORDER BY ${key}) v, * FROM ${csv(file)} ORDER BY ${key}`;
const sql = {
  papers: [
    ranked("a", "authors.csv", "id"), ranked("p", "papers.csv", "id"),
    `CREATE TABLE o AS SELECT a.v s, p.v d FROM ${csv("wrote.csv")}
       JOIN a ON a.id = author_id JOIN p ON p.id = paper_id ORDER BY 1, 2`,
    "CREATE TABLE i AS SELECT d, s FROM o ORDER BY 1, 2",
  ],
  social: [
    ranked("u", "users.csv", "email"),
    `CREATE TABLE o AS SELECT a.v s, b.v d, since, weight FROM ${csv("follows.csv")}
       JOIN u a ON a.email = follower JOIN u b ON b.email = followed ORDER BY 1, 2`,
    "CREATE TABLE i AS SELECT d, s, rowid e FROM o ORDER BY 1, 2",
  ],
};

const tables = { papers: "(FROM a UNION ALL BY NAME FROM p)", social: "u" };

// Each is parsed and planned anew, as ours are.
function timeQueries(connection) {
  for (const line of require("fs").readFileSync(0, "utf8").trim().split("\n")) {
    const [, id, text] = line.match(/(\S+) (.*)/);
    const start = process.hrtime.bigint();
    const result = connection.querySync(text.replace("$id", id));
    const rows = result.getAllSync();
    result.close();
    const taken = Number(process.hrtime.bigint() - start) / 1e9;
    console.log([...rows.map((row) => JSON.stringify(row)), taken].join("\n"));
  }
}

async function useGraph(module) {
  const { Database, Connection } = require(module);
  const db = new Database(out);
  const connection = new Connection(db);
  if (action === "query") return timeQueries(connection);
  const statements = action === "load"
    ? [...cypher[workload], "CHECKPOINT"]
    : ["MATCH (v) RETURN count(*) AS n", "MATCH ()-[e]->() RETURN count(*) AS n"];
  for (const statement of statements) {
    const result = await connection.query(statement);
    if (action === "count") console.log(String((await result.getAll())[0].n));
    result.close();
  }
  await connection.close();
  await db.close();
}

async function useDuckdb() {
  const db = await require("@duckdb/node-api").DuckDBInstance.create(out);
  const connection = await db.connect();
  const statements = action === "load"
    ? [...sql[workload], "CHECKPOINT"]
    : [`SELECT count(*) FROM ${tables[workload]}`, "SELECT count(*) FROM i"];
  for (const statement of statements) {
    const result = await connection.run(statement);
    if (action === "count") console.log(String((await result.getRows())[0][0]));
  }
  connection.closeSync();
  db.closeSync();
}

({ kuzu: () => useGraph("kuzu"), ladybug: () => useGraph("@ladybugdb/core"), duckdb: useDuckdb })[peer]();
