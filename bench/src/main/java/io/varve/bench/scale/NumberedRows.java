package io.varve.bench.scale;

import io.varve.ColumnFamily;
import io.varve.Cursor;
import io.varve.Type;
import io.varve.Varve;
import io.varve.bench.data.WrongAnswerException;

/** A family of one-cell rows that are numbered from zero. The salt sets its values apart from other families'. */
record NumberedRows(ColumnFamily<Long, Long, byte[]> family, long salt) {
    static NumberedRows open(Varve db, int number) {
        return new NumberedRows(
                db.keyspace("scale").family("Rows" + number, Type.LONG, Type.LONG, Type.BYTES), (long) number << 40);
    }

    void put(long row, Noise noise) {
        family.put(row, 0L, noise.of(salt + row));
    }

    void verify(long rows, Noise noise) {
        long seen = 0;
        try (Cursor<Long, Long, byte[]> cursor = family.rows().cursor()) {
            while (cursor.next()) {
                Noise.checkKey(cursor.row(), seen);
                noise.check(salt + seen++, cursor.value());
            }
        }
        WrongAnswerException.checkCount(seen, rows, family.name());
    }
}
