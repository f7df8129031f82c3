package io.varve.cli.internal.family;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter.FixedSpaceIndenter;
import com.fasterxml.jackson.core.util.Separators;
import io.varve.Cursor;
import io.varve.Tuple;
import io.varve.cli.internal.text.Text;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes the levels of an export, a column to a line. One that fails half-way is left as invalid JSON. */
final class Json {
    private final DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    private final DefaultPrettyPrinter layout = new DefaultPrettyPrinter(
            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER));
    private final JsonGenerator out;

    Json(Writer writer) throws IOException {
        layout.indentObjectsWith(FixedSpaceIndenter.instance);
        out = new JsonFactory().createGenerator(writer).setPrettyPrinter(layout).setCharacterEscapes(new Controls());
    }

    /** Starts a level: an object with one field that says which it is, and an array of the next level. */
    void open(String field, Object value, String children) throws IOException {
        out.writeStartObject();
        field(field, value);
        out.writeArrayFieldStart(children);
    }

    /** Ends a level's array, and starts another in the same object. */
    void continueWith(String children) throws IOException {
        out.writeEndArray();
        out.writeArrayFieldStart(children);
    }

    /** Adds what is JSON already. */
    void object(String json) throws IOException {
        out.writeRawValue(Text.escape(json));
    }

    void close() throws IOException {
        out.writeEndArray();
        out.writeEndObject();
    }

    void column(Object name, Cursor<?, ?, ?> cell) throws IOException {
        out.writeStartObject();
        field("name", name);
        field("value", cell.value());
        field("timestamp", cell.timestampMicros());
        Optional<Instant> expiry = cell.expiresAt();
        if (expiry.isPresent()) {
            field("expires", expiry.get());
        }
        out.writeEndObject();
    }

    void finish() throws IOException {
        out.writeRaw('\n');
        out.flush();
    }

    private void field(String name, Object value) throws IOException {
        out.writeFieldName(name);
        layout.indentArraysWith(FixedSpaceIndenter.instance); // A tuple stays on its line.
        value(value);
        layout.indentArraysWith(lines);
    }

    private void value(Object value) throws IOException {
        if (value instanceof Tuple tuple) {
            out.writeStartArray();
            for (Object part : tuple.toList()) {
                value(part);
            }
            out.writeEndArray();
        } else if (value instanceof byte[] bytes) {
            bytes(bytes);
        } else {
            out.writeObject(value instanceof Number || value instanceof Boolean ? value : value.toString());
        }
    }

    /** Hex is an object, so that no text can be taken for it. */
    private void bytes(byte[] bytes) throws IOException {
        Optional<String> text = Values.printable(bytes);
        if (text.isPresent()) {
            out.writeString(text.get());
        } else {
            out.writeStartObject();
            out.writeStringField("hex", HexFormat.of().formatHex(bytes));
            out.writeEndObject();
        }
    }

    /** JSON itself lets through some characters that a terminal acts on. */
    private static final class Controls extends CharacterEscapes {
        private static final long serialVersionUID = 1;
        private static final int DELETE = 0x7f;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] codes = standardAsciiEscapesForJSON();
            codes[DELETE] = ESCAPE_STANDARD;
            return codes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int c) {
            return Text.isControl(c) ? new SerializedString(Text.unicodeEscape(c)) : null;
        }
    }
}
