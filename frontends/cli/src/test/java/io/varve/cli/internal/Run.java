package io.varve.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** What a command printed and returned. */
record Run(int code, String out, String err) {
    static Run varve(Object... args) {
        return piped("", args);
    }

    static Run piped(String input, Object... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int code = Main.run(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                err,
                stream -> false,
                Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
        return new Run(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    String succeeds() {
        assertThat(code).as(err).isZero();
        return out;
    }

    void fails(String... phrases) {
        assertThat(code).as(err).isEqualTo(1);
        assertThat(notes()).startsWith("varve: ").contains(phrases).hasLineCount(1);
    }

    /** Standard error, but for the note that the store is new. */
    String notes() {
        return err.replaceFirst("varve: created a new store at .*\\R", "");
    }

    void isBadUsage(String phrase) {
        assertThat(code).as(err).isEqualTo(2);
        assertThat(err).contains(phrase, "--help").doesNotContain("\tat ");
        assertThat(out).isEmpty();
    }
}
