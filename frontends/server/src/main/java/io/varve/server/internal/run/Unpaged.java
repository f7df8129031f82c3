package io.varve.server.internal.run;

import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Joins pages into one answer for a client that does not page, within the memory of its connection. Thread-safe. */
public final class Unpaged {
    /** What one connection may hold, in frames of the largest size. */
    private static final long FRAMES = 4;

    private final int maxFrameBytes;
    private final LongSupplier unsentBytes;
    private final AtomicLong gatheredBytes = new AtomicLong();

    public Unpaged(int maxFrameBytes, LongSupplier unsentBytes) {
        this.maxFrameBytes = maxFrameBytes;
        this.unsentBytes = unsentBytes;
    }

    /** Null if the columns change between two pages, so that the query must start again. */
    @Nullable
    Reply gather(Request request, Result first, boolean described) {
        var rows = new Results.Rows(first.columns(), described, null);
        int counted = 0;
        try {
            for (Result page = first; page.columns().equals(first.columns()); ) {
                rows.add(page.page());
                int size = rows.reply().size();
                long held = gatheredBytes.addAndGet(size - counted) + unsentBytes.getAsLong();
                counted = size;
                if (size > maxFrameBytes) {
                    throw Refusal.invalid("the answer has over " + maxFrameBytes + " bytes; ask for it in pages");
                } else if (held > FRAMES * maxFrameBytes) {
                    throw Refusal.overloaded("the connection holds too many large answers; ask for them in pages");
                } else if (page.pagingState().isEmpty()) {
                    return rows.reply();
                }
                page = request.after(page.pagingState().orElseThrow()).execute();
            }
            return null;
        } finally {
            gatheredBytes.addAndGet(-counted);
        }
    }
}
