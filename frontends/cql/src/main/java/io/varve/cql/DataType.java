package io.varve.cql;

import io.varve.cql.internal.type.CqlType;
import java.util.List;

/** The type of a column or a bound value. Immutable. {@code toString} gives it as CQL. */
public sealed interface DataType permits CqlType {
    /** Each kind with the Java class of its values. A later version may add kinds. */
    enum Kind {
        /** {@code String} */
        ASCII,
        /** {@code Long} */
        BIGINT,
        /** {@code byte[]} */
        BLOB,
        /** {@code Boolean} */
        BOOLEAN,
        /** {@code Long} */
        COUNTER,
        /** {@code LocalDate} */
        DATE,
        /** {@code BigDecimal} */
        DECIMAL,
        /** {@code Double} */
        DOUBLE,
        /** {@link CqlDuration} */
        DURATION,
        /** {@code Float} */
        FLOAT,
        /** {@code InetAddress} */
        INET,
        /** {@code Integer} */
        INT,
        /** {@code Short} */
        SMALLINT,
        /** {@code String} */
        TEXT,
        /** {@code LocalTime} */
        TIME,
        /** {@code Instant}, cut to milliseconds */
        TIMESTAMP,
        /** {@code UUID}, of version 1 */
        TIMEUUID,
        /** {@code Byte} */
        TINYINT,
        /** {@code UUID} */
        UUID,
        /** {@code BigInteger} */
        VARINT,
        /** {@code List} */
        LIST,
        /** {@code Set}, in the order of its elements' type */
        SET,
        /** {@code Map}, in the order of its keys' type */
        MAP,
        /** A {@code List} of the fields, which may be null */
        TUPLE,
        /** A user-defined type: a {@code Map} from the fields' names to their values, which may be null */
        UDT,
        /** A {@code List} of {@link #dimension} elements. A vector of floats may also be bound as a {@code float[]} */
        VECTOR
    }

    /** Which of the types it is. */
    Kind kind();

    /** The element type of a list, set or vector, the key and value types of a map, or the types of the fields. */
    List<? extends DataType> parts();

    /** The keyspace of a user-defined type. Empty for any other. */
    String keyspace();

    /** The name of a user-defined type. Empty for any other. */
    String name();

    /** The names of a user-defined type's fields, in the order of {@link #parts}. */
    List<String> fieldNames();

    /** How many elements a vector has. 0 for any other type. */
    int dimension();
}
