package io.varve.cli.internal.table;

import io.varve.cli.internal.input.Dialect;
import io.varve.cli.internal.input.Field;
import io.varve.cli.internal.input.Field.Form;
import io.varve.cli.internal.input.Spellings;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.CqlException;
import io.varve.cql.CqlText;
import io.varve.cql.DataType;
import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.transfer.LiteralReader;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the fields of one file into serialized values, by the same rules inside a collection as in a column. */
final class ValueReader {
    private static final String EMPTY_VALUE = "blob_as_";
    private static final Set<Kind> FRACTIONS = EnumSet.of(Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE);

    private final Spellings spellings;
    private final Dialect dialect;
    private final @Nullable String nullText;

    ValueReader(Spellings spellings, Dialect dialect, @Nullable String nullText) {
        this.spellings = spellings;
        this.dialect = dialect;
        this.nullText = nullText;
    }

    static boolean isText(DataType type) {
        return type.kind() == Kind.TEXT || type.kind() == Kind.ASCII;
    }

    static boolean holdsText(DataType type) {
        return isText(type) || type.parts().stream().anyMatch(ValueReader::holdsText);
    }

    byte @Nullable [] read(DataType type, Field field) {
        String text = field.text();
        if (field.form() == Form.NULL || field.form() == Form.GAP) {
            return null;
        } else if (field.form() == Form.QUOTED_GAP && isText(type)) {
            throw Failure.fatal("\"\" may be empty text or no value, since every field has quotes: give --format csv"
                    + " for the first, or --null '' for the second");
        } else if (field.form() == Form.NUMBER && isText(type) && text.equals("NaN")) {
            throw new Failure("NaN without quotes is not text");
        }
        boolean isPythonBytes = dialect == Dialect.PANDAS && type.kind() == Kind.BLOB && text.startsWith("b");
        if ((type.parts().isEmpty() && !isPythonBytes) || text.startsWith(EMPTY_VALUE)) {
            return readNative(type, text, field.form() == Form.NUMBER);
        }
        String literal = Spellings.trim(text);
        try {
            return LiteralReader.read(type, literal, dialect.syntax(), this::readElement);
        } catch (CqlException e) {
            boolean mayBeForeign = dialect == Dialect.CSV || dialect == Dialect.TSV;
            throw mayBeForeign
                    ? new Failure(e.getMessage() + "; if " + Text.quote(literal) + " is neither CQL nor JSON, name"
                            + " its writer with --format postgres or pandas")
                    : e;
        }
    }

    /** Without quotes, a comma would have ended it, so only a whole number such as 12.000 can be in a local spelling. */
    private byte @Nullable [] readElement(DataType type, String text, boolean isQuoted) {
        boolean isNull = text.equals(nullText) && !(isQuoted && dialect.isDump());
        // NumPy prints three numbers as [1 200 300].
        boolean isExact =
                !isQuoted && (dialect == Dialect.JSON || FRACTIONS.contains(type.kind()) || text.indexOf(' ') >= 0);
        return isNull ? null : readNative(type, text, isExact);
    }

    private byte @Nullable [] readNative(DataType type, String field, boolean isExact) {
        if (isText(type) || field.startsWith(EMPTY_VALUE)) {
            return parse(type, field);
        } else if (type.kind() == Kind.BLOB) {
            return spellings.blob(field);
        }
        String text = Spellings.trim(field);
        return text.isEmpty()
                ? null
                : switch (type.kind()) {
                    case TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT ->
                        parse(type, spellings.wholeNumber(text, isExact));
                    case DECIMAL -> parse(type, spellings.number(text, isExact));
                    case FLOAT ->
                        ByteBuffer.allocate(Float.BYTES)
                                .putFloat((float) spellings.floating(text, isExact, true))
                                .array();
                    case DOUBLE -> bytes(Double.doubleToLongBits(spellings.floating(text, isExact, false)));
                    case BOOLEAN -> parse(type, Spellings.truth(text));
                    case TIMESTAMP -> bytes(spellings.timestamp(text));
                    case DATE -> parse(type, spellings.date(text));
                    case TIME -> parse(type, Spellings.time(text));
                    case DURATION -> parse(type, Spellings.duration(text));
                    default -> parse(type, text);
                };
    }

    private static byte[] parse(DataType type, String text) {
        return CqlText.parse(type, text).array();
    }

    private static byte[] bytes(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }
}
