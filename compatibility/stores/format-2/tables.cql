CREATE KEYSPACE docs WITH replication = {'class': 'NetworkTopologyStrategy', 'replication_factor': 3};

CREATE TABLE docs.texts (k int, c int, title text, score decimal, tags set<text>, owner text STATIC,
    e vector<float, 2>, words vector<text, 2>, gone int, PRIMARY KEY (k, c))
    WITH ID = 00000000-0000-4000-8000-000000000007 AND compression = {'class': 'ZstdCompressor'};
CREATE INDEX by_title ON docs.texts (title) USING 'sai'
    WITH OPTIONS = {'case_sensitive': 'false', 'normalize': 'true', 'ascii': 'true'};
CREATE INDEX by_score ON docs.texts (score) USING 'sai';
CREATE INDEX by_tag ON docs.texts (tags) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX by_owner ON docs.texts (owner) USING 'sai';
CREATE INDEX by_c ON docs.texts (c) USING 'sai';
CREATE INDEX by_e ON docs.texts (e) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'};
INSERT INTO docs.texts (k, c, title, score, tags, owner, e, words, gone)
    VALUES (1, 1, 'Café', 1.50, {'Tea', 'tea'}, 'ann', [1, 0], ['a', 'bc'], 7);
INSERT INTO docs.texts (k, c, title, score, e) VALUES (1, 2, 'old', 2, [10, 1]);
INSERT INTO docs.texts (k, c, title, score, e) VALUES (1, 3, 'CAFE', 3, [0, 2]);

CREATE TABLE docs.readings (station int, at timestamp, level float, PRIMARY KEY (station, at))
    WITH default_time_to_live = 86400 AND compaction = {'class': 'TimeWindowCompactionStrategy',
    'compaction_window_unit': 'HOURS', 'compaction_window_size': 2};
CREATE TABLE docs.points (p vector<int, 2>, q vector<float, 2>, PRIMARY KEY (p, q));
INSERT INTO docs.points (p, q) VALUES ([1, -2], [0.5, 1]);
INSERT INTO docs.points (p, q) VALUES ([1, -2], [-0.5, 2]);

USE docs;
FLUSH;

ALTER TABLE docs.texts DROP gone;
ALTER TABLE docs.texts ADD gone int;
UPDATE docs.texts SET title = 'new' WHERE k = 1 AND c = 2;
UPDATE docs.texts SET tags = tags - {'Tea'} WHERE k = 1 AND c = 1;
