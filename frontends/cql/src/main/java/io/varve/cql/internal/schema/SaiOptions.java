package io.varve.cql.internal.schema;

import static io.varve.cql.internal.Refusals.config;
import static io.varve.cql.internal.Refusals.require;

import io.varve.cql.DataType.Kind;
import io.varve.cql.internal.Refusals;
import io.varve.cql.internal.syntax.Definition;
import io.varve.cql.internal.type.CqlType;
import io.varve.cql.internal.type.Similarity;
import java.text.Normalizer;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The class and the options of a storage-attached index (SAI), as they were given. */
public record SaiOptions(String className, Map<String, String> given) {
    private static final Pattern CLASS =
            Pattern.compile("(?i:sai|StorageAttachedIndex)|org.apache.cassandra.index.sai.StorageAttachedIndex");
    /** ScyllaDB's, whose other options tune a graph that Varve does not have. */
    private static final String VECTOR_INDEX = "vector_index";

    private static final String SIMILARITY = "similarity_function";
    private static final Map<String, String> OF_TEXT =
            Map.of("case_sensitive", "true|false", "normalize", "true|false", "ascii", "true|false");
    private static final Map<String, String> OF_VECTORS = Map.of(
            SIMILARITY,
            "cosine|dot_product|euclidean",
            "optimize_for",
            "latency|recall",
            "maximum_node_connections",
            "\\d+",
            "construction_beam_width",
            "\\d+");

    /** Those of a statement, unchecked. Null for an index of the default kind. */
    static @Nullable SaiOptions load(Definition.CreateIndex statement) {

        Object options = Settings.merge(Map.of(), statement.with().options(), Map.of("options", Map.of()))
                .get("options");
        String className = statement.using();
        if (className == null) {
            return null;
        }
        Map<String, String> given = new TreeMap<>(options == null ? Map.of() : Settings.asMap(options));
        if (className.equals(VECTOR_INDEX)) {
            given.keySet().retainAll(Set.of(SIMILARITY));
        }
        return new SaiOptions(className.equals(VECTOR_INDEX) ? "sai" : className, Collections.unmodifiableMap(given));
    }

    /** @param terms the type of what the index looks up */
    void check(Column column, CqlType terms) {
        if (className.endsWith(".SASIIndex")) {
            throw Refusals.unsupported("SASI indexes; say USING 'sai'");
        } else if (!CLASS.matcher(className).matches()) {
            throw config("there is no index class %s; say USING 'sai'", className);
        }
        require(
                column.name().matches("\\w{1,48}"),
                "a storage-attached index needs a column name of at most 48 letters, digits and underscores, unlike %s",
                column);
        given.forEach((option, value) -> checkOption(option, value, column, terms));
        require(terms.kind() != Kind.BLOB, "a storage-attached index cannot hold blobs; leave out USING");
        require(
                terms.kind() != Kind.VECTOR || terms.isVectorOfFloats(),
                "only a vector of floats can be indexed, not a %s",
                terms);
        require(
                terms.dimension() != 1 || similarity() != Similarity.COSINE,
                "vectors of one element have no angles; choose another %s",
                SIMILARITY);
    }

    Similarity similarity() {
        return Similarity.valueOf(given.getOrDefault(SIMILARITY, "cosine").toUpperCase(Locale.ROOT));
    }

    /** What makes text the same wherever the options ignore a difference. Null if they ignore none. */
    @Nullable
    UnaryOperator<String> analyzer() {
        boolean lowers = "false".equalsIgnoreCase(given.get("case_sensitive"));
        boolean normalizes = Boolean.parseBoolean(given.get("normalize"));
        boolean folds = Boolean.parseBoolean(given.get("ascii"));
        if (!lowers && !normalizes && !folds) {
            return null;
        }
        return text -> {
            String lower = lowers ? text.toLowerCase(Locale.ROOT) : text;
            String normal = normalizes ? Normalizer.normalize(lower, Normalizer.Form.NFC) : lower;
            return folds ? AsciiFolding.fold(normal) : normal;
        };
    }

    private static void checkOption(String option, String value, Column column, CqlType terms) {
        require(!option.equals("target") && !option.equals("class_name"), "an index's %s is not an option", option);
        String spellings = OF_TEXT.getOrDefault(option, OF_VECTORS.get(option));
        if (spellings == null) {
            throw config(
                    "an index has no option %s%s",
                    option, Refusals.suggestion(option, (terms.kind() == Kind.VECTOR ? OF_VECTORS : OF_TEXT).keySet()));
        }
        boolean ofText = OF_TEXT.containsKey(option);
        require(
                ofText ? terms.isText() && !column.isKey() : terms.kind() == Kind.VECTOR,
                "the option %s is for %s, unlike %s",
                option,
                ofText ? "text outside the PRIMARY KEY" : "vectors",
                column);
        require(
                value.matches("(?i)" + spellings),
                "the option %s takes %s, not %s",
                option,
                spellings.replace("|", " or ").replace("\\d+", "a number"),
                value);
    }
}
