package io.varve;

import io.varve.core.internal.bytes.ByteWriter;
import io.varve.engine.internal.type.Composite;
import io.varve.error.InvalidInputException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Turns Java values into their serialized form and back. */
interface Codec<T> {
    /** Appends a value. A bound may be a tuple that stops early. */
    void write(T value, boolean bound, ByteWriter out);

    T read(byte[] bytes, int offset, int length);

    interface Reader<T> {
        T read(byte[] bytes, int offset, int length);
    }

    record Plain<T>(BiConsumer<ByteWriter, T> writer, Reader<T> reader) implements Codec<T> {
        @Override
        public void write(T value, boolean bound, ByteWriter out) {
            writer.accept(out, value);
        }

        @Override
        public T read(byte[] bytes, int offset, int length) {
            return reader.read(bytes, offset, length);
        }
    }

    record Mapped<T, U>(Codec<T> stored, Function<? super T, ? extends U> to, Function<? super U, ? extends T> from)
            implements Codec<U> {
        @Override
        public void write(U value, boolean bound, ByteWriter out) {
            stored.write(Check.notNull(from.apply(value), "what a type's mapping returned"), bound, out);
        }

        @Override
        public U read(byte[] bytes, int offset, int length) {
            return Check.notNull(to.apply(stored.read(bytes, offset, length)), "what a type's mapping returned");
        }
    }

    record OfTuples(List<Type<?>> parts) implements Codec<Tuple> {
        @Override
        public void write(Tuple tuple, boolean bound, ByteWriter out) {
            if (tuple.size() > parts.size() || (tuple.size() < parts.size() && !bound)) {
                throw new InvalidInputException(
                        "the tuple has " + tuple.size() + " parts, but its type has " + parts.size() + ": " + parts);
            }
            for (int i = 0; i < tuple.size(); i++) {
                int start = Composite.beginPart(out);
                writePart(parts.get(i), tuple.get(i), out);
                Composite.endPart(out, start);
            }
        }

        @Override
        public Tuple read(byte[] bytes, int offset, int length) {
            var values = new Object[parts.size()];
            int count = 0;
            for (int at = offset; at < offset + length; count++) {
                int partLength = Composite.partLength(bytes, at);
                values[count] = parts.get(count).read(bytes, at + Integer.BYTES, partLength);
                at += Integer.BYTES + partLength;
            }
            return Tuple.of(count == values.length ? values : Arrays.copyOf(values, count));
        }

        @SuppressWarnings("unchecked") // The type reports a value of the wrong class.
        private static <P> void writePart(Type<P> type, Object value, ByteWriter out) {
            type.write((P) value, false, out);
        }
    }
}
