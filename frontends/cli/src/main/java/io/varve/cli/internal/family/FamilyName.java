package io.varve.cli.internal.family;

import io.varve.ColumnFamily;
import io.varve.cli.internal.text.Text;
import java.util.Optional;
import picocli.CommandLine.TypeConversionException;

public record FamilyName(String keyspace, String family) {
    private static final int MAX_CHARS = 255;

    public static FamilyName of(ColumnFamily<?, ?, ?> family) {
        return parse(family.toString());
    }

    public static FamilyName parse(String text) {
        int dot = text.indexOf('.');
        if (dot < 0) {
            throw new TypeConversionException(
                    Text.quote(text) + " needs a keyspace, a dot and a family, as in app.Users");
        }
        var name = new FamilyName(text.substring(0, dot), text.substring(dot + 1));
        Optional<String> fault = fault("keyspace", name.keyspace).or(() -> fault("family", name.family));
        if (fault.isPresent()) {
            throw new TypeConversionException(fault.get());
        }
        return name;
    }

    /** Why a store would refuse this name. Asking the store itself would create it first. */
    public static Optional<String> fault(String kind, String name) {
        boolean valid =
                !name.isEmpty() && name.length() <= MAX_CHARS && name.chars().noneMatch(Character::isISOControl);
        return valid
                ? Optional.empty()
                : Optional.of("the name of a " + kind + " has 1 to " + MAX_CHARS
                        + " characters, none of them a control character, unlike " + Text.quote(name));
    }

    @Override
    public String toString() {
        return keyspace + "." + family;
    }
}
