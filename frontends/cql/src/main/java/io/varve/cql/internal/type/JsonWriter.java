package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.require;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Limits;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Values as the JSON that Cassandra gives, spaces included. */
public final class JsonWriter {
    private JsonWriter() {}

    public static String write(CqlType type, byte @Nullable [] value) {
        if (value == null) {
            return "null";
        }
        if (type.parts().isEmpty()) {
            return writeNative(type, Literals.text(type, value));
        }
        List<byte @Nullable []> items = Items.split(type, value);
        if (type.kind() == Kind.UDT) {
            return object(type.fieldNames(), type.parts(), items);
        }
        var json = type.kind() == Kind.MAP ? new StringJoiner(", ", "{", "}") : new StringJoiner(", ", "[", "]");
        for (int i = 0; i < items.size(); i++) {
            String item = write(type.itemType(i), items.get(i));
            if (type.kind() == Kind.MAP) {
                i++;
                item = (item.startsWith("\"") ? item : string(item)) + ": " + write(type.itemType(i), items.get(i));
            }
            json.add(item);
        }
        return json.toString();
    }

    /** A name that is not all lower case gets double quotes of its own, as in CQL. */
    public static String object(List<String> names, List<CqlType> types, List<byte @Nullable []> values) {
        var json = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            String key = name.equals(name.toLowerCase(Locale.ROOT)) ? name : '"' + name + '"';
            json.add(string(key) + ": " + write(types.get(i), values.get(i)));
        }
        return json.toString();
    }

    private static String writeNative(CqlType type, String text) {
        if (text.isEmpty() || (!type.isNumber() && type.kind() != Kind.BOOLEAN)) {
            return string(type.kind() == Kind.TIMESTAMP ? text.replace('T', ' ') : text);
        }
        return text.equals("NaN") || text.endsWith("Infinity") ? "null" : text;
    }

    /** JSON within JSON doubles its escapes at each level, so it needs a limit. */
    private static String string(String text) {
        require(
                text.length() <= 2 * Limits.VALUE_BYTES + 2,
                "a string in the JSON passes the limit of %s characters",
                2 * Limits.VALUE_BYTES + 2);
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
