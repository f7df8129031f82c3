package io.varve.cli.internal.family;

import io.varve.FamilyOptions;
import io.varve.RowOrder;
import io.varve.Type;
import io.varve.cli.internal.input.XmlElement;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.Text;
import io.varve.error.InvalidInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The schema in a Cassandra 0.6 {@code storage-conf.xml}. Constructing it checks the whole file. */
public final class StorageConf {
    static final String COMMENT = "comment";

    private static final Map<String, Type<?>> COMPARATORS = Map.of(
            "BytesType", Type.BYTES,
            "AsciiType", Type.ASCII,
            "UTF8Type", Type.UTF8,
            "LongType", Type.LONG,
            "LexicalUUIDType", Type.LEXICAL_UUID,
            "TimeUUIDType", Type.TIME_UUID,
            "UUIDType", Type.UUID);
    private static final Map<String, RowOrder> PARTITIONERS = Map.of(
            "RandomPartitioner", RowOrder.TOKEN,
            "Murmur3Partitioner", RowOrder.TOKEN,
            "OrderPreservingPartitioner", RowOrder.KEY,
            "CollatingOrderPreservingPartitioner", RowOrder.KEY,
            "ByteOrderedPartitioner", RowOrder.KEY);

    private static final List<String> STORAGE = List.of("Keyspaces", "GCGraceSeconds", "Partitioner");
    private static final List<String> FAMILY =
            List.of("Name", "ColumnType", "CompareWith", "CompareSubcolumnsWith", "Comment");
    private static final List<String> IDLE_IN_KEYSPACE =
            List.of("ReplicaPlacementStrategy", "ReplicationFactor", "EndPointSnitch", "KeysCachedFraction");
    private static final List<String> IDLE_IN_FAMILY = List.of(
            "KeysCached",
            "RowsCached",
            "KeysCachedFraction",
            "RowCacheSavePeriodInSeconds",
            "KeyCacheSavePeriodInSeconds");

    private final Map<String, List<Family>> keyspaces = new LinkedHashMap<>();
    private final Set<String> ignored = new LinkedHashSet<>();
    private final FamilyOptions options;

    /** A family as declared. A super family has two comparators, and a standard one has one. */
    record Family(XmlElement element, FamilyName name, List<Type<?>> comparators, FamilyOptions options) {}

    public StorageConf(XmlElement root) {
        if (!root.name().equals("Storage")) {
            throw root.failure("the root element is <" + root.name() + ">, not <Storage>");
        }
        root.children().forEach(this::checkTopLevel);
        options = withGrace(root, FamilyOptions.defaults().rowOrder(rowOrder(root)));
        XmlElement all = only(root, "Keyspaces").orElseThrow(() -> root.failure("<Storage> has no <Keyspaces>"));
        checkSettings(all, List.of(), List.of("Keyspace"), List.of());
        all.children().forEach(this::addKeyspace);
        if (keyspaces.isEmpty()) {
            throw all.failure("<Keyspaces> has no <Keyspace>");
        }
    }

    Map<String, List<Family>> keyspaces() {
        return keyspaces;
    }

    /** The settings in the file that mean nothing to Varve. */
    Set<String> ignored() {
        return ignored;
    }

    /** What all the families share. */
    public FamilyOptions options() {
        return options;
    }

    /** A node has scores of settings, so an unknown one passes here, unless it is a known one gone astray. */
    private void checkTopLevel(XmlElement setting) {
        if (STORAGE.contains(setting.name())) {
            return;
        }
        if (Stream.concat(STORAGE.stream(), Stream.of("Keyspace", "ColumnFamily"))
                .anyMatch(setting.name()::equalsIgnoreCase)) {
            throw unknown(setting, setting.name(), "Storage", STORAGE);
        }
        ignored.add(setting.name());
    }

    private void addKeyspace(XmlElement keyspace) {
        checkSettings(keyspace, List.of("Name"), List.of("ColumnFamily"), IDLE_IN_KEYSPACE);
        String name = name(keyspace, "keyspace", '.');
        if (name.equalsIgnoreCase("system")) {
            throw keyspace.failure("the keyspace name " + Text.quote(name) + " is reserved");
        }
        List<Family> families = new ArrayList<>();
        if (keyspaces.put(name, families) != null) {
            throw keyspace.failure("the keyspace " + name + " is declared twice");
        }
        for (XmlElement element : keyspace.children("ColumnFamily")) {
            Family family = family(name, element);
            if (families.stream().anyMatch(other -> other.name.equals(family.name))) {
                throw element.failure("the family " + family.name + " is declared twice");
            }
            families.add(family);
        }
    }

    private Family family(String keyspace, XmlElement element) {
        Map<String, String> attributes = element.attributes();
        if (attributes.containsKey("ColumnSort")) {
            throw element.failure("ColumnSort is obsolete; use CompareWith");
        }
        checkSettings(element, FAMILY, List.of("Comment"), IDLE_IN_FAMILY);
        var name = new FamilyName(keyspace, name(element, "family", '-'));
        String kind = attributes.getOrDefault("ColumnType", "Standard");
        List<Type<?>> comparators = new ArrayList<>();
        comparators.add(comparator(element, "CompareWith"));
        if (kind.equalsIgnoreCase("Super")) {
            comparators.add(comparator(element, "CompareSubcolumnsWith"));
        } else if (!kind.equalsIgnoreCase("Standard")) {
            throw element.failure("ColumnType is " + Text.quote(kind) + ", not Standard or Super");
        } else if (attributes.containsKey("CompareSubcolumnsWith")) {
            throw element.failure("CompareSubcolumnsWith needs ColumnType=\"Super\"");
        }
        String comment = only(element, "Comment").map(XmlElement::text).orElse(attributes.getOrDefault("Comment", ""));
        try {
            return new Family(
                    element, name, comparators, comment.isEmpty() ? options : options.property(COMMENT, comment));
        } catch (InvalidInputException e) {
            throw element.failure("the Comment is too long: " + e.getMessage());
        }
    }

    /**
     * Within the schema an unknown name is an error, since a misspelt comparator would fix the wrong order for good.
     */
    private void checkSettings(XmlElement element, List<String> attributes, List<String> children, List<String> idle) {
        for (String attribute : element.attributes().keySet()) {
            if (idle.contains(attribute)) {
                ignored.add(attribute);
            } else if (!attributes.contains(attribute)) {
                throw unknown(element, "the attribute " + attribute, element.name(), attributes);
            }
        }
        for (XmlElement child : element.children()) {
            if (idle.contains(child.name())) {
                ignored.add(child.name());
            } else if (!children.contains(child.name())) {
                throw unknown(child, "the element " + child.name(), element.name(), children);
            }
        }
    }

    private static Failure unknown(XmlElement at, String what, String parent, List<String> known) {
        return at.failure(what + " does not belong in <" + parent + ">"
                + (known.isEmpty() ? "" : ", which takes " + String.join(", ", known)));
    }

    private static String name(XmlElement element, String kind, char forbidden) {
        String name = element.attributes().get("Name");
        if (name == null) {
            throw element.failure("<" + element.name() + "> has no Name");
        }
        Optional<String> fault = FamilyName.fault(kind, name);
        if (fault.isPresent() || name.indexOf(forbidden) >= 0) {
            throw element.failure(
                    fault.orElse("the name of a " + kind + " may not have '" + forbidden + "', as " + name + " does"));
        }
        return name;
    }

    private static Type<?> comparator(XmlElement family, String attribute) {
        String name = family.attributes().getOrDefault(attribute, "BytesType");
        return byClass(family, attribute, name, "org.apache.cassandra.db.marshal.", COMPARATORS);
    }

    private static RowOrder rowOrder(XmlElement root) {
        return only(root, "Partitioner")
                .map(it -> byClass(it, "Partitioner", it.text(), "org.apache.cassandra.dht.", PARTITIONERS))
                .orElse(RowOrder.KEY);
    }

    private static <T> T byClass(XmlElement at, String setting, String name, String prefix, Map<String, T> known) {
        T found = known.get(name.startsWith(prefix) ? name.substring(prefix.length()) : name);
        if (found == null) {
            throw at.failure(setting + " is " + Text.quote(name) + ", not one of "
                    + String.join(", ", new TreeSet<>(known.keySet())));
        }
        return found;
    }

    private static FamilyOptions withGrace(XmlElement root, FamilyOptions options) {
        return only(root, "GCGraceSeconds")
                .map(grace -> options.gcGrace(seconds(grace)))
                .orElse(options);
    }

    private static Duration seconds(XmlElement element) {
        if (!element.text().matches("[0-9]{1,10}")) {
            throw element.failure(
                    element.name() + " is " + Text.quote(element.text()) + ", not a whole number of up to 10 digits");
        }
        return Duration.ofSeconds(Long.parseLong(element.text()));
    }

    private static Optional<XmlElement> only(XmlElement parent, String name) {
        List<XmlElement> found = parent.children(name);
        if (found.size() > 1) {
            throw found.get(1).failure("<" + name + "> is given twice");
        }
        return found.stream().findFirst();
    }
}
