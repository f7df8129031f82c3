package io.varve.cql.internal.type;

import static io.varve.cql.internal.Refusals.invalid;
import static io.varve.cql.internal.Refusals.require;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.varve.cql.DataType.Kind;
import io.varve.cql.InvalidQueryException;
import io.varve.cql.internal.Limits;
import io.varve.cql.internal.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads JSON as values of given types. Wherever a number, an array or an object is wanted, a string of it will do. */
public final class JsonReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Limits.NUMBER_SIZE)
                    .maxStringLength(Limits.STATEMENT_CHARS)
                    .build())
            .build();

    private interface Extractor<T> {
        T from(JsonReader reader) throws IOException;
    }

    private final JsonParser in;

    private JsonReader(JsonParser in) {
        this.in = in;
    }

    public static byte @Nullable [] read(CqlType type, String json) {
        return parse(json, reader -> Optional.ofNullable(reader.value(type))).orElse(null);
    }

    /** The values of an object, by the names that its keys stand for. A JSON null is there as null. */
    public static Map<String, byte @Nullable []> readObject(String json, Function<String, CqlType> typeOf) {
        return parse(json, reader -> reader.object(typeOf));
    }

    private static <T> T parse(String json, Extractor<T> extractor) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            require(parser.nextToken() != null, "the JSON is empty");
            T result = extractor.from(new JsonReader(parser));
            require(parser.nextToken() == null, "more text follows the end of the JSON");
            return result;
        } catch (JsonProcessingException e) {
            throw invalid("the text is not JSON: %s", e.getOriginalMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte @Nullable [] value(CqlType type) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.VALUE_NULL) {
            return null;
        } else if (token == JsonToken.VALUE_STRING) {
            return fromString(type, in.getText());
        } else if (type.kind() == Kind.UDT) {
            Map<String, byte @Nullable []> fields = object(field -> type.parts().get(type.fieldIndex(field)));
            List<byte @Nullable []> items = new ArrayList<>();
            type.fieldNames().forEach(field -> items.add(fields.get(field)));
            return Items.join(type, items);
        } else if (!type.parts().isEmpty()) {
            return items(type);
        }
        boolean fits = token.isBoolean()
                ? type.kind() == Kind.BOOLEAN
                : token.isNumeric() && (type.isNumber() || type.kind() == Kind.TIMESTAMP);
        require(fits, "the JSON %s is not a value of the type %s", in.getText(), type);
        return Literals.parse(type, in.getText());
    }

    private static byte @Nullable [] fromString(CqlType type, String text) {
        require(
                !text.isEmpty() || (type.kind() != Kind.VARINT && type.kind() != Kind.BLOB),
                "the JSON string is empty, and so is not a %s",
                type);
        return type.parts().isEmpty() ? Literals.parse(type, text) : read(type, text);
    }

    private byte[] items(CqlType type) throws IOException {
        boolean isMap = type.kind() == Kind.MAP;
        require(
                in.hasToken(isMap ? JsonToken.START_OBJECT : JsonToken.START_ARRAY),
                "a %s needs a JSON %s, not %s",
                type,
                isMap ? "object" : "array",
                in.getText());
        List<byte @Nullable []> items = new ArrayList<>();
        while (!in.nextToken().isStructEnd()) {
            require(
                    !type.hasFields() || items.size() < type.parts().size(),
                    "the JSON has too many fields for a %s",
                    type);
            CqlType itemType = type.itemType(items.size());
            items.add(in.hasToken(JsonToken.FIELD_NAME) ? fromString(itemType, in.currentName()) : value(itemType));
        }
        require(!type.hasFields() || items.size() == type.parts().size(), "the JSON has too few fields for a %s", type);
        return Items.collect(type, items);
    }

    private Map<String, byte @Nullable []> object(Function<String, CqlType> typeOf) throws IOException {
        require(in.isExpectedStartObjectToken(), "expected a JSON object, but found %s", in.getText());
        Map<String, byte @Nullable []> values = new HashMap<>();
        for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
            String name = Names.unquote(key);
            CqlType type = typeOf.apply(name);
            in.nextToken();
            try {
                values.put(name, value(type));
            } catch (InvalidQueryException e) {
                throw new InvalidQueryException("in " + Names.quote(name) + ", " + e.getMessage());
            }
        }
        return values;
    }
}
