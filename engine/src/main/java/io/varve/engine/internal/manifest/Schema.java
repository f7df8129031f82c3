package io.varve.engine.internal.manifest;

/** What a family is. The types are their descriptions, which only the public API interprets. */
public record Schema(
        String keyspace,
        String name,
        Shape shape,
        String rowType,
        String nameType,
        String valueType,
        Settings settings) {

    /** How the API presents a family. */
    public enum Shape {
        STANDARD,
        SUPER,
        KEY_VALUE
    }

    public boolean isVersioned() {
        return settings.versions() > 1;
    }

    public String qualifiedName() {
        return keyspace + "." + name;
    }

    public Schema with(Settings newSettings) {
        return new Schema(keyspace, name, shape, rowType, nameType, valueType, newSettings);
    }
}
