// Drives a server through the Node.js driver. The argument is its port on the loopback address.
'use strict';

const assert = require('node:assert/strict');
const { Client, types } = require('cassandra-driver');

const prepare = true;

function clientWith(password) {
  return new Client({
    contactPoints: [`127.0.0.1:${process.argv[2]}`],
    localDataCenter: 'datacenter1',
    credentials: { username: 'ann', password },
  });
}

async function writeAndPage(client) {
  const query = 'INSERT INTO orders (customer, number, note, tags, place, wait) VALUES (?, ?, ?, ?, ?, ?)';
  const wait = new types.Duration(1, 2, 3);
  const numbers = [...Array(25).keys()];
  await client.batch(
    numbers.map((number) => ({ query, params: ['ann', number, '北京', ['gift'], { city: 'Oslo', zip: 150 }, wait] })),
    { prepare });
  await client.execute(query, ['ann', 0, types.unset, null, types.unset, types.unset], { prepare });

  const select = 'SELECT * FROM orders WHERE customer = :who';
  const first = await client.execute(select, { who: 'ann' }, { fetchSize: 10 });
  assert.equal(first.rows.length, 10);
  const rows = [];
  for await (const row of await client.execute(select, { who: 'ann' }, { prepare, fetchSize: 10 })) {
    rows.push(row);
  }
  assert.deepEqual(rows.map((row) => row.number), numbers.toReversed());
  const last = rows.at(-1);
  assert.deepEqual([rows[0].tags, last.note, last.tags, last.place.city], [['gift'], '北京', null, 'Oslo']);
  assert.ok(wait.equals(last.wait));

  await client.execute('ALTER TABLE orders ADD amount int');
  const altered = (await client.execute(select, { who: 'ann' }, { prepare })).first();
  assert.deepEqual([altered.amount, altered.note], [null, '北京']);
}

// This driver's timestamps have only milliseconds, and those of writes with IF are the store's.
async function mixPlainWritesAndConditions(client) {
  const where = "WHERE customer = 'bob' AND number = 1";
  for (let round = 0; round < 500; round++) {
    await client.execute(`UPDATE orders SET note = 'plain' ${where}`, [], { prepare });
    const result = await client.execute(`UPDATE orders SET note = 'IF' ${where} IF note = 'plain'`, [], { prepare });
    assert.ok(result.wasApplied(), `the plain write of round ${round} was lost`);
  }
}

async function readMetadata(client) {
  assert.match(client.metadata.keyspaces.shop.strategy, /SimpleStrategy/);
  const table = await client.metadata.getTable('shop', 'orders');
  assert.deepEqual([...table.partitionKeys, ...table.clusteringKeys].map((column) => column.name), ['customer', 'number']);
  assert.deepEqual(table.clusteringOrder, ['DESC']);
  assert.deepEqual(table.indexes.map((index) => index.name), ['by_note']);
  assert.equal(table.columnsByName.tags.type.code, types.dataTypes.set);
  const address = await client.metadata.getUdt('shop', 'address');
  assert.deepEqual(address.fields.map((field) => field.name), ['city', 'zip']);
  assert.equal(client.getReplicas('shop', Buffer.from('ann')).length, 1);
}

async function main() {
  const refused = clientWith('barley');
  await assert.rejects(refused.connect(), /password is wrong/);
  await refused.shutdown();

  const client = clientWith('sesame');
  try {
    await client.execute("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    await client.execute('USE shop');
    await client.execute('CREATE TYPE address (city text, zip int)');
    await client.execute(`CREATE TABLE orders (customer text, number int, note text, tags set<text>,
      place frozen<address>, wait duration, PRIMARY KEY (customer, number)) WITH CLUSTERING ORDER BY (number DESC)`);
    await client.execute('CREATE INDEX by_note ON orders (note)');
    await writeAndPage(client);
    await mixPlainWritesAndConditions(client);
    await readMetadata(client);
    await assert.rejects(client.execute('SELEC'), { code: types.responseErrorCodes.syntaxError });
  } finally {
    await client.shutdown();
  }
  console.log('all checks passed');
}

main();
