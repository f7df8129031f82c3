CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
CREATE TYPE shop.address (street text, zip int);

CREATE TABLE shop.natives (k int PRIMARY KEY, a ascii, b bigint, c blob, d boolean, e date, f decimal, g double,
    h duration, i float, j inet, l smallint, m text, n time, o timestamp, p timeuuid, q tinyint, r uuid, s varint);
INSERT INTO shop.natives (k, a, b, c, d, e, f, g, h, i, j, l, m, n, o, p, q, r, s) VALUES (1, 'a', -2, 0x00ff, true,
    '2024-02-29', 2.50, -0.5, 1mo2d3h, 1.5, '127.0.0.1', -3, 'é', '06:04:00.5', '2001-02-14T06:04:00Z',
    00000000-0001-1000-8000-000000000000, -4, 00000000-0000-4000-8000-000000000000, 123456789012345678901234567890);

CREATE TABLE shop.sorted (k int, k2 text, a ascii, b bigint, c blob, d boolean, e date, f decimal, g double, i float,
    j inet, l smallint, m text, n time, o timestamp, p timeuuid, q tinyint, r uuid, s varint, t frozen<tuple<int, text>>,
    u frozen<list<int>>, v frozen<set<text>>, w frozen<map<int, int>>, x frozen<address>,
    PRIMARY KEY ((k, k2), a, b, c, d, e, f, g, i, j, l, m, n, o, p, q, r, s, t, u, v, w, x));
INSERT INTO shop.sorted (k, k2, a, b, c, d, e, f, g, i, j, l, m, n, o, p, q, r, s, t, u, v, w, x) VALUES (1, 'x', 'a', -2,
    0x00ff, true, '2024-02-29', 2.50, -0.5, 1.5, '127.0.0.1', -3, 'é', '06:04:00.5', '2001-02-14T06:04:00Z',
    00000000-0001-1000-8000-000000000000, -4, 00000000-0000-4000-8000-000000000000, -123456789012345678901234567890,
    (1, null), [2, 1], {'b', 'a'}, {1: 2}, {street: 'Main', zip: 1});

CREATE TABLE shop.users (name text PRIMARY KEY, city text, tags set<text>, visits list<int>, prices map<text, decimal>,
    home address, former frozen<list<address>>, spot tuple<int, text>, fax text) WITH comment = 'people';
CREATE INDEX by_city ON shop.users (city);
CREATE INDEX by_tag ON shop.users (tags);
CREATE INDEX by_good ON shop.users (KEYS(prices));
CREATE INDEX by_price ON shop.users (ENTRIES(prices));
INSERT INTO shop.users (name, city, tags, visits, prices, home, former, spot, fax) VALUES ('ann', 'Lima', {'a', 'b'},
    [1, 2], {'tea': 4.50}, {street: 'Main', zip: 1}, [{street: 'Old', zip: 2}], (1, 'x'), 'dropped');
INSERT INTO shop.users (name, city) VALUES ('bob', 'Lima');

CREATE TABLE shop.orders (user text, id int, item text, plan text STATIC, PRIMARY KEY (user, id))
    WITH CLUSTERING ORDER BY (id DESC);
CREATE MATERIALIZED VIEW shop.by_item AS SELECT item, user, id FROM shop.orders
    WHERE item IS NOT NULL AND user IS NOT NULL AND id IS NOT NULL PRIMARY KEY (item, user, id);
BEGIN BATCH USING TIMESTAMP 10
    INSERT INTO shop.orders (user, id, item, plan) VALUES ('ann', 1, 'tea', 'gold')
    INSERT INTO shop.orders (user, id, item) VALUES ('ann', 2, 'tea')
    INSERT INTO shop.orders (user, id, item) VALUES ('ann', 3, 'tea')
    INSERT INTO shop.orders (user, id, item) VALUES ('ann', 4, 'tea')
    INSERT INTO shop.orders (user, id) VALUES ('ann', 5)
    INSERT INTO shop.orders (user, id, item, plan) VALUES ('bob', 1, 'tea', 'free')
APPLY BATCH;

CREATE TABLE shop.hits (page text PRIMARY KEY, n counter);
UPDATE shop.hits SET n = n + 5 WHERE page = 'home';
CREATE TABLE shop.legacy (k text, c1 int, c2 date, v text, PRIMARY KEY (k, c1, c2)) WITH COMPACT STORAGE;
INSERT INTO shop.legacy (k, c1, c2, v) VALUES ('k', 1, '2024-02-29', 'whole');
INSERT INTO shop.legacy (k, c1, v) VALUES ('k', 1, 'short');
CREATE TABLE shop.named (k text PRIMARY KEY, a int, b text) WITH COMPACT STORAGE;
INSERT INTO shop.named (k, a, b) VALUES ('k', 1, 'x');
CREATE TABLE shop.rates (k text, rate decimal, v int, PRIMARY KEY (k, rate)) WITH COMPACT STORAGE;
INSERT INTO shop.rates (k, rate, v) VALUES ('k', 2.50, 1);

CREATE TABLE shop.notes (k int, c int, topic text, owner text STATIC, sizes set<decimal>, path frozen<list<int>>,
    ranks map<text, int>, gone int, PRIMARY KEY (k, c))
    WITH default_time_to_live = 86400 AND gc_grace_seconds = 7200;
CREATE INDEX by_owner ON shop.notes (owner);
CREATE INDEX by_path ON shop.notes (FULL(path));
CREATE INDEX by_rank ON shop.notes (VALUES(ranks));
CREATE INDEX by_c ON shop.notes (c);
INSERT INTO shop.notes (k, c, topic, owner, sizes, path, ranks, gone) VALUES (1, 2, 'tea', 'ann', {1.50}, [3], {'a': 4}, 5);
CREATE INDEX unbuilt ON shop.notes (topic);

CREATE TABLE shop.labels (k int, c int, label text, PRIMARY KEY (k, c));
CREATE MATERIALIZED VIEW shop.by_label AS SELECT * FROM shop.labels
    WHERE label IS NOT NULL AND k IS NOT NULL AND c > 0 PRIMARY KEY (label, k, c);
INSERT INTO shop.labels (k, c, label) VALUES (1, 1, '');
INSERT INTO shop.labels (k, c, label) VALUES (1, 0, 'unselected');

USE shop;
FLUSH;

ALTER TYPE shop.address ADD floor int;
ALTER TABLE shop.notes DROP gone;
ALTER TABLE shop.labels RENAME k TO id;
ALTER TABLE shop.users DROP fax;
ALTER TABLE shop.users ADD fax text;
UPDATE shop.users SET city = 'Oslo', tags = tags - {'a'}, visits = [0] + visits, prices['jam'] = 2, home.floor = 3
    WHERE name = 'ann';
DELETE FROM shop.orders USING TIMESTAMP 20 WHERE user = 'ann' AND id >= 3 AND id < 5;
DELETE FROM shop.orders USING TIMESTAMP 20 WHERE user = 'bob';
UPDATE shop.orders USING TIMESTAMP 20 AND TTL 86400 SET item = 'jam' WHERE user = 'ann' AND id = 2;
UPDATE shop.hits SET n = n - 2 WHERE page = 'home';
