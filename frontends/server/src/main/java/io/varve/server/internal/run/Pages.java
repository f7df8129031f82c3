package io.varve.server.internal.run;

import io.varve.cql.Request;
import io.varve.cql.Result;
import io.varve.server.internal.wire.Buffers;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import org.jspecify.annotations.Nullable;

/** Makes the answer to a query, if its connection has room for it. Thread-safe. */
public record Pages(int maxFrameBytes, Buffers.Share share) {
    Reply one(Result page, boolean described) {
        Reply reply = Results.page(page, described);
        if (!share.hasRoomFor(reply.size())) {
            throw share.refusal();
        }
        return reply;
    }

    /** For a client that does not page. Null if the columns change on the way, so that the query must start again. */
    @Nullable
    Reply all(Request request, Result first, boolean described) {
        var rows = new Results.Rows(first.columns(), described, null);
        int counted = 0;
        try {
            for (Result page = first; page.columns().equals(first.columns()); ) {
                rows.add(page.page());
                int size = rows.reply().size();
                if (size > maxFrameBytes) {
                    throw Refusal.invalid("the answer has over " + maxFrameBytes + " bytes; ask for it in pages");
                } else if (!share.hasRoomFor(size - counted)) {
                    throw share.refusal();
                } else if (page.pagingState().isEmpty()) {
                    return rows.reply();
                }
                share.add(size - counted);
                counted = size;
                page = request.after(page.pagingState().orElseThrow()).execute();
            }
            return null;
        } finally {
            share.add(-counted);
        }
    }
}
