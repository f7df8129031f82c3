"""Drives a server through the Python driver. The argument is its port on the loopback address."""

import sys
import unittest

from cassandra import AlreadyExists, InvalidRequest
from cassandra.auth import PlainTextAuthProvider
from cassandra.cluster import Cluster, NoHostAvailable
from cassandra.protocol import SyntaxException
from cassandra.query import UNSET_VALUE, BatchStatement, SimpleStatement
from cassandra.util import Duration

check = unittest.TestCase()


def cluster_with(password):
    return Cluster(["127.0.0.1"], port=int(sys.argv[1]), auth_provider=PlainTextAuthProvider("ann", password))


with check.assertRaisesRegex(NoHostAvailable, "password is wrong"), cluster_with("barley") as refused:
    refused.connect()

with cluster_with("sesame") as cluster:  # It picks LZ4 by itself.
    session = cluster.connect()
    check.assertEqual(cluster.protocol_version, 5)
    session.execute("CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}")
    session.set_keyspace("shop")
    session.execute("CREATE TYPE address (city text, zip int)")
    create = """CREATE TABLE orders (customer text, number int, note text, tags set<text>, place frozen<address>,
                wait duration, PRIMARY KEY (customer, number)) WITH CLUSTERING ORDER BY (number DESC)"""
    session.execute(create)
    session.execute("CREATE INDEX by_note ON orders (note)")

    insert = session.prepare("INSERT INTO orders (customer, number, note, tags, place, wait) VALUES (?, ?, ?, ?, ?, ?)")
    batch = BatchStatement()
    for number in range(25):
        batch.add(insert, ("ann", number, "北京" * 50, {"gift"}, ("Oslo", 150), Duration(1, 2, 3)))
    session.execute(batch)
    session.execute(insert, ("ann", 0, UNSET_VALUE, None, UNSET_VALUE, UNSET_VALUE))

    pages = session.execute(SimpleStatement("SELECT * FROM orders WHERE customer = %s", fetch_size=10), ["ann"])
    check.assertEqual(len(pages.current_rows), 10)
    rows = list(pages)
    check.assertEqual([row.number for row in rows], list(range(24, -1, -1)))
    check.assertEqual(list(rows[0].tags), ["gift"])
    last = rows[-1]
    check.assertEqual((last.note, last.tags, last.place.city, last.wait), ("北京" * 50, None, "Oslo", Duration(1, 2, 3)))
    check.assertFalse(session.execute("INSERT INTO orders (customer, number) VALUES ('ann', 0) IF NOT EXISTS").was_applied)

    select = session.prepare("SELECT * FROM orders WHERE customer = ? AND number = 1")
    session.execute("ALTER TABLE orders ADD amount int")
    row = session.execute(select, ["ann"]).one()
    check.assertEqual((row.amount, row.note), (None, "北京" * 50))

    trace = session.execute("SELECT * FROM orders", trace=True).get_query_trace()
    check.assertEqual(trace.parameters["query"], "SELECT * FROM orders")
    check.assertRegex(trace.events[-1].description, "Read 25 rows")
    check.assertEqual(session.execute(SimpleStatement("SELECT key FROM local", keyspace="system")).one().key, "local")

    keyspace = cluster.metadata.keyspaces["shop"]
    table = keyspace.tables["orders"]
    check.assertEqual([column.name for column in table.primary_key], ["customer", "number"])
    check.assertTrue(table.columns["number"].is_reversed)
    check.assertEqual(table.columns["place"].cql_type, "frozen<address>")
    check.assertEqual(list(table.indexes), ["by_note"])
    check.assertEqual(keyspace.user_types["address"].field_names, ["city", "zip"])
    check.assertEqual(len(cluster.metadata.get_replicas("shop", b"ann")), 1)

    # The driver's own description of the table makes the same table again.
    described = table.as_cql_query()
    check.assertRaises(AlreadyExists, session.execute, create)
    session.execute("DROP TABLE orders")
    session.execute(described)
    check.assertEqual(cluster.metadata.keyspaces["shop"].tables["orders"].as_cql_query(), described)

    check.assertRaises(SyntaxException, session.execute, "SELEC")
    check.assertRaises(InvalidRequest, session.execute, "SELECT * FROM nowhere")

print("all checks passed")
