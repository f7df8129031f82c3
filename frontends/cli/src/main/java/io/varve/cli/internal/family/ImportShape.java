package io.varve.cli.internal.family;

import io.varve.FamilyOptions;
import io.varve.Type;
import io.varve.cli.internal.text.CommaList;
import io.varve.cli.internal.text.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The headers of what was imported into a family, which it keeps in two properties, each a line of CSV.
 *
 * <pre>
 * import.keys     origin,date,destination     the --row header, then the --column headers
 * import.values   delay,distance              the other headers, as they first appeared
 * </pre>
 *
 * A cell's name is a tuple of the --column values and its field's header or, without --column, that header alone.
 */
public record ImportShape(KeyFields keys, List<String> values) {
    private static final String KEYS = "import.keys";
    private static final String VALUES = "import.values";

    public static Optional<ImportShape> of(FamilyOptions options) {
        Map<String, String> properties = options.properties();
        List<String> keys = CommaList.split(properties.getOrDefault(KEYS, ""));
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new ImportShape(
                new KeyFields(keys.get(0), keys.subList(1, keys.size())),
                CommaList.split(properties.getOrDefault(VALUES, ""))));
    }

    FamilyOptions addTo(FamilyOptions options) {
        return options.property(KEYS, CommaList.join(keys.all())).property(VALUES, CommaList.join(values));
    }

    Type<?> nameType() {
        int parts = keys.columns().size() + 1;
        return parts == 1
                ? Type.UTF8
                : Type.tuple(Collections.nCopies(parts, Type.UTF8).toArray(Type<?>[]::new));
    }

    /** A later file's headers in the spelling that is stored, so that its cells replace the earlier ones. */
    List<String> respell(List<String> headers) {
        Set<String> given = Set.copyOf(headers);
        Set<String> stored = Set.copyOf(values);
        Map<String, String> unclaimed = new TreeMap<>(Text.NAME_ORDER);
        values.stream().filter(name -> !given.contains(name)).forEach(name -> unclaimed.putIfAbsent(name, name));
        List<String> spelled = new ArrayList<>();
        for (String header : headers) {
            String earlier = stored.contains(header) ? null : unclaimed.remove(header);
            spelled.add(earlier == null ? header : earlier);
        }
        return spelled;
    }

    ImportShape withValues(List<String> more) {
        Set<String> all = new LinkedHashSet<>(values);
        all.addAll(more);
        return new ImportShape(keys, List.copyOf(all));
    }
}
