package io.varve.model;

import io.varve.ColumnFamily;
import io.varve.FamilyOptions;
import io.varve.KeyValues;
import io.varve.Keyspace;
import io.varve.RowOrder;
import io.varve.SuperColumnFamily;
import io.varve.Tuple;
import io.varve.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The kinds of family. Their types map awkward bytes to the numbers 0, 1, 2 and so on, in the order expected. */
enum Shape {
    PLAIN(1, RowOrder.KEY),
    VERSIONS(3, RowOrder.KEY),
    SUPER(1, RowOrder.KEY),
    SUPER_VERSIONS(2, RowOrder.TOKEN),
    TOKEN(1, RowOrder.TOKEN),
    DESCENDING(2, RowOrder.KEY),
    KEY_VALUE(1, RowOrder.KEY),
    DEFAULT_TTL(1, RowOrder.KEY);

    static final int ROWS = 8;

    /** Row keys, and the tokens that Cassandra gives them. */
    private static final Map<String, Long> TOKENS = Map.ofEntries(
            Map.entry("00000001", -4069959284402364209L),
            Map.entry("000102030405060708090a0b0c0d0e0f", 4920504430128807728L),
            Map.entry("653cbefb85ec3111b4e38fa9bc7cbcae", Long.MAX_VALUE),
            Map.entry("68656c6c6f", -3758069500696749310L),
            Map.entry("80", -5284281814142962636L),
            Map.entry("ff".repeat(15), -2195530867418009455L),
            Map.entry("ff".repeat(16), -2824192546314762522L),
            Map.entry("ff".repeat(17), -4128212798341382003L));

    private static final List<String> NAMES = List.of("00", "0000", "00ff", "61", "6100", "6162", "ff", "ffff");
    private static final List<String> SUPER_NAMES = List.of("00", "61", "6100", "ff");
    private static final List<String> SUB_NAMES = List.of("00", "ff", "ff00");

    /** An open family. The first lens shows each column by itself. */
    record Handle(ColumnFamily<Integer, ?, String> family, List<Lens<?>> lenses) {}

    final int versions;
    final RowOrder rowOrder;

    Shape(int versions, RowOrder rowOrder) {
        this.versions = versions;
        this.rowOrder = rowOrder;
    }

    int columns() {
        return switch (this) {
            case KEY_VALUE -> 1;
            case SUPER, SUPER_VERSIONS -> SUPER_NAMES.size() * SUB_NAMES.size();
            default -> NAMES.size();
        };
    }

    long token(int row) {
        return TOKENS.get(rowKeys().get(row));
    }

    Handle open(Keyspace keyspace, FamilyOptions options) {
        Type<Integer> rows = numbered(Type.BYTES, rowKeys());
        if (this == KEY_VALUE) {
            ColumnFamily<Integer, String, String> family =
                    keyspace.keyValues(name(), rows, Type.ASCII, options).family();
            return new Handle(family, List.of(new Lens<>(family, List.of(KeyValues.COLUMN), 0, 1)));
        }
        if (this == SUPER || this == SUPER_VERSIONS) {
            Type<Integer> supers = this == SUPER ? numbered(Type.BYTES, SUPER_NAMES) : descending(SUPER_NAMES);
            return lenses(
                    keyspace.superFamily(name(), rows, supers, numbered(Type.BYTES, SUB_NAMES), Type.ASCII, options));
        }
        Type<Integer> names = this == DESCENDING ? descending(NAMES) : numbered(Type.BYTES, NAMES);
        ColumnFamily<Integer, Integer, String> family = keyspace.family(name(), rows, names, Type.ASCII, options);
        return new Handle(family, List.of(new Lens<>(family, numbers(NAMES.size()), 0, 1)));
    }

    static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private Handle lenses(SuperColumnFamily<Integer, Integer, Integer, String> family) {
        int width = SUB_NAMES.size();
        List<Tuple> pairs = IntStream.range(0, columns())
                .mapToObj(column -> Tuple.of(column / width, column % width))
                .toList();
        List<Lens<?>> lenses = new ArrayList<>(List.of(new Lens<>(family.flat(), pairs, 0, 1)));
        for (int superColumn = 0; superColumn < SUPER_NAMES.size(); superColumn++) {
            lenses.add(new Lens<>(family.subcolumns(superColumn), numbers(width), superColumn * width, 1));
            // Once for each, so that a random lens is as often of super columns as of subcolumns.
            lenses.add(new Lens<>(family, numbers(SUPER_NAMES.size()), 0, width));
        }
        return new Handle(family.flat(), lenses);
    }

    private List<String> rowKeys() {
        Comparator<String> order =
                rowOrder == RowOrder.TOKEN ? Comparator.comparing(TOKENS::get) : Comparator.naturalOrder();
        return TOKENS.keySet().stream().sorted(order).toList();
    }

    private static Type<Integer> descending(List<String> ascending) {
        List<String> reversed = new ArrayList<>(ascending);
        Collections.reverse(reversed);
        return numbered(Type.BYTES.descending(), reversed);
    }

    private static Type<Integer> numbered(Type<byte[]> type, List<String> hex) {
        return type.map(
                bytes -> hex.indexOf(HexFormat.of().formatHex(bytes)),
                number -> HexFormat.of().parseHex(hex.get(number)));
    }
}
