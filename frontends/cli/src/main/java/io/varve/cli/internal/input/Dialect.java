package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Text;
import io.varve.cql.internal.transfer.LiteralReader.Syntax;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Who wrote a file, and so what its quotes, backslashes and empty fields mean. */
public enum Dialect {
    /** RFC 4180, with any delimiter. */
    CSV,
    TSV,
    /** CSV with an apostrophe before text that would run as a formula. */
    SPREADSHEET,
    JSON,
    /** {@code COPY TO}. */
    CQLSH,
    /** {@code dsbulk unload}, as CSV or JSON. */
    DSBULK,
    /** {@code COPY TO} in its text format. */
    POSTGRES,
    POSTGRES_CSV,
    /** CSV in which collections and bytes are as Python prints them. */
    PANDAS;

    /** Whether a database wrote it. Such a file may lack a header, and has no title, total or local spelling. */
    public boolean isDump() {
        return this == CQLSH || this == DSBULK || this == POSTGRES || this == POSTGRES_CSV;
    }

    public Syntax syntax() {
        return switch (this) {
            case POSTGRES, POSTGRES_CSV -> Syntax.POSTGRES;
            case PANDAS -> Syntax.PYTHON;
            default -> Syntax.CQL;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static final class Named implements ITypeConverter<Dialect> {
        @Override
        public Dialect convert(String text) {
            return Stream.of(values())
                    .filter(dialect -> dialect.toString().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException(Text.quote(text)
                            + " is not csv, tsv, spreadsheet, json, cqlsh, dsbulk, postgres, postgres-csv or pandas"));
        }
    }
}
