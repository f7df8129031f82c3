package io.varve.crash;

import io.varve.Batch;
import io.varve.Columns;
import io.varve.Slice;
import io.varve.Varve;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** A batch in the making, and the model as it will be once that is committed. */
final class Edit {
    final Batch batch;
    private final Varve db;
    private final long nowMillis;
    private Model model;

    Edit(Varve db, Model before, long nowMillis) {
        this.db = db;
        this.nowMillis = nowMillis;
        batch = db.batch();
        model = before;
    }

    Model model() {
        return model;
    }

    /** A TTL of zero is none. */
    void put(Kind kind, int row, int name, String value, long ttlMillis) {
        batch.ttl(Duration.ofMillis(ttlMillis)).put(columns(kind, name), row, lastPart(kind, name), value);
        model = model.put(kind, new Model.Cell(row, name, value, ttlMillis == 0 ? Model.NEVER : nowMillis + ttlMillis));
    }

    void putUntil(Kind kind, int row, int name, String value, long expiryMillis) {
        batch.putUntil(columns(kind, name), row, lastPart(kind, name), value, Instant.ofEpochMilli(expiryMillis));
        model = model.put(kind, new Model.Cell(row, name, value, expiryMillis));
    }

    /** The family has no super columns. */
    void putAll(Kind kind, int row, Map<Integer, String> values) {
        batch.ttl(Duration.ZERO).putAll(kind.columns(db), row, values);
        values.forEach((name, value) -> model = model.put(kind, new Model.Cell(row, name, value, Model.NEVER)));
    }

    void delete(Kind kind, int row, int name) {
        batch.delete(columns(kind, name), row, lastPart(kind, name));
        model = model.delete(kind, cell -> cell.row() == row && cell.name() == name);
    }

    /** Where there are super columns, it deletes the whole of each that the names touch. */
    void deleteSlice(Kind kind, int row, int firstName, int lastName) {
        int width = kind == Kind.SUPER ? Kind.SUBCOLUMNS : 1;
        int first = firstName / width;
        int last = lastName / width;
        batch.deleteSlice(kind.rows(db), row, Slice.between(first, last));
        model = model.delete(
                kind, cell -> cell.row() == row && cell.name() / width >= first && cell.name() / width <= last);
    }

    void deleteRow(Kind kind, int row) {
        batch.deleteRow(kind.rows(db), row);
        model = model.delete(kind, cell -> cell.row() == row);
    }

    void deleteRows(Kind kind, int first, int last) {
        batch.deleteRows(kind.rows(db), first == 0 ? Slice.upTo(last) : Slice.between(first, last));
        model = model.delete(kind, cell -> cell.row() >= first && cell.row() <= last);
    }

    void deleteAllRows(Kind kind) {
        batch.deleteRows(kind.rows(db), Slice.all());
        model = model.delete(kind, cell -> true);
    }

    private Columns<Integer, Integer, String> columns(Kind kind, int name) {
        return kind == Kind.SUPER ? kind.superColumns(db).subcolumns(name / Kind.SUBCOLUMNS) : kind.columns(db);
    }

    private static int lastPart(Kind kind, int name) {
        return kind == Kind.SUPER ? name % Kind.SUBCOLUMNS : name;
    }
}
