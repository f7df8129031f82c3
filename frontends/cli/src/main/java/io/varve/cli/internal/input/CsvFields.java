package io.varve.cli.internal.input;

import io.varve.cli.internal.input.Field.Form;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.cql.internal.transfer.Escapes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the fields of delimited text mean in its dialect. */
final class CsvFields {
    static final String NAME_THE_WRITER = "give --format cqlsh, dsbulk, postgres or pandas if one of those wrote the"
            + " file, or --format csv if its backslashes are plain text";

    private final Dialect dialect;
    private final boolean isKnown;
    /** Whether only its commas say that a file of PostgreSQL is CSV. */
    private final boolean mayBePostgresText;

    private final char delimiter;
    private final @Nullable String nullText;
    private final Formulas formulas;
    private final CqlshEscapes cqlsh;

    /** @param isKnown false if the dialect is only assumed, so that signs of another must stop the import */
    CsvFields(Dialect dialect, boolean isKnown, char delimiter, FileOptions options) {
        this.dialect = dialect;
        this.isKnown = isKnown;
        this.delimiter = delimiter;
        nullText = options.nullText;
        mayBePostgresText = dialect == Dialect.POSTGRES_CSV && options.dialect == Dialect.POSTGRES;
        formulas = Formulas.in(delimiter);
        cqlsh = new CqlshEscapes(options.backslashes, delimiter);
    }

    /** Looks at a field ahead of its turn, since it may settle how an earlier one is read. */
    void preview(String field, boolean wasQuoted) {
        cqlsh.learn(field, wasQuoted);
    }

    /** @param quotesMatter false while the file has had quotes around every field */
    Field read(String field, boolean wasQuoted, boolean quotesMatter, boolean holdsText) {
        if (dialect.isDump()) {
            return ofDump(field, wasQuoted);
        } else if (field.equals(nullText)) {
            return Field.NULL;
        } else if (field.isEmpty()) {
            return wasQuoted ? new Field("", quotesMatter || isKnown ? Form.TEXT : Form.QUOTED_GAP) : Field.GAP;
        } else if (!isKnown && holdsText && Doubts.looksEscaped(field, wasQuoted, delimiter)) {
            throw Failure.fatal(Text.quote(field) + " may have escapes: " + NAME_THE_WRITER);
        } else if (!isKnown && formulas.looksGuarded(field)) {
            throw Failure.fatal(Text.quote(field) + " may have an apostrophe that only keeps it from running as a"
                    + " formula: give --format spreadsheet to drop those, or --format csv to keep them");
        }
        return new Field(text(field, wasQuoted), Form.TEXT);
    }

    /** Without its escapes or guards. */
    String text(String field, boolean wasQuoted) {
        return switch (dialect) {
            case SPREADSHEET -> formulas.unguard(field);
            case CQLSH -> cqlsh.decode(field, wasQuoted);
            // It escapes nothing in a field that needs no quotes.
            case DSBULK -> wasQuoted ? ofDsbulk(field) : field;
            case POSTGRES -> {
                String text = Escapes.decode(field, "\\0bfnrtv\t\n" + delimiter);
                if (text == null) {
                    throw new Failure(Text.quote(field) + " has a backslash that PostgreSQL would have doubled; for"
                            + " its CSV, give --format postgres-csv");
                }
                yield text;
            }
            default -> field;
        };
    }

    /** A backslash that stands alone shows that none was doubled. */
    private static String ofDsbulk(String quoted) {
        return Objects.requireNonNullElseGet(Escapes.decode(quoted, "\\\""), () -> quoted.replace("\\\"", "\""));
    }

    /** A database has one way to write null. Where that is a word, an empty field is empty text. */
    private Field ofDump(String field, boolean wasQuoted) {
        String marker = nullText != null ? nullText : dialect == Dialect.POSTGRES ? "\\N" : "";
        if (!wasQuoted && field.equals(marker)) {
            // Only cqlsh writes empty text in the same way.
            return dialect == Dialect.CQLSH && marker.isEmpty() ? Field.GAP : Field.NULL;
        } else if (mayBePostgresText && !wasQuoted && field.equals("\\N")) {
            throw Failure.fatal(
                    "\\N may be null or text: give --null '\\N' for the first in CSV, --delimiter , in the text format, or --format postgres-csv for the second");
        }
        String text = text(field, wasQuoted);
        return dialect == Dialect.CQLSH && text.equals(nullText) ? Field.NULL : new Field(text, Form.TEXT);
    }
}
