package io.varve.cli.internal.family;

import io.varve.Slice;
import io.varve.cli.internal.text.Text;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code get} that choose a part of the row. */
public final class Window {
    @Option(
            names = "--from",
            paramLabel = "NAME",
            description =
                    "Start at this name. Separate the values of several --column fields or clustering columns by commas.")
    private @Nullable String from;

    @ArgGroup
    private @Nullable End end;

    @Option(names = "--reverse", description = "Print the last line first. The bounds stay as they are.")
    public boolean reverse;

    @Option(names = "--limit", paramLabel = "N", converter = Count.class, description = "Print at most N lines.")
    public long limit = Long.MAX_VALUE;

    Slice<Object> slice(Function<String, Object> reader) {
        Slice<Object> slice = from == null ? Slice.all() : Slice.from(reader.apply(from));
        String to = to();
        String before = before();
        if (to != null) {
            return slice.andUpTo(reader.apply(to));
        }
        return before != null ? slice.andBefore(reader.apply(before)) : slice;
    }

    public @Nullable String from() {
        return from;
    }

    public @Nullable String to() {
        return end == null ? null : end.to;
    }

    public @Nullable String before() {
        return end == null ? null : end.before;
    }

    static final class End {
        @Option(names = "--to", paramLabel = "NAME", description = "End at this name, and include it.")
        private @Nullable String to;

        @Option(names = "--before", paramLabel = "NAME", description = "End at this name, and leave it out.")
        private @Nullable String before;
    }

    static final class Count implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (!text.matches("[0-9]{1,18}")) {
                throw new TypeConversionException(Text.quote(text) + " is not a whole number from 0 up");
            }
            return Long.valueOf(text);
        }
    }
}
