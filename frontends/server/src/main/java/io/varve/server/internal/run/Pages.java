package io.varve.server.internal.run;

import com.datastax.oss.protocol.internal.Message;
import io.varve.cql.Result;
import io.varve.cql.Row;
import io.varve.server.internal.admission.Ticket;
import io.varve.server.internal.wire.Buffers;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import io.varve.server.internal.wire.Results.Metadata;

/** Makes the answer to a query, if its connection has room for it. Thread-safe. */
public record Pages(int maxFrameBytes, Buffers.Share share) {
    /** An unpaged answer is counted whenever it has grown by this much. */
    private static final int COUNTED_BYTES = 16 << 10;

    Reply one(Exchange exchange, Result page, Metadata metadata) {
        Reply reply = uncounted(exchange, page, metadata);
        requireRoom(reply.size());
        return reply;
    }

    /** Whether or not there is room. */
    static Reply uncounted(Exchange exchange, Result page, Metadata metadata) {
        Message rows = Results.rows(
                exchange.version(), page.columns(), metadata, page.pagingState().orElse(null));
        return exchange.reply(rows, page.warnings())
                .addRows(page.page(), page.columns().size());
    }

    /** For a client that does not page. */
    Reply all(Exchange exchange, Result result, Metadata metadata, Ticket ticket) {
        Reply reply =
                exchange.reply(Results.rows(exchange.version(), result.columns(), metadata, null), result.warnings());
        int width = result.columns().size();
        int counted = 0;
        try {
            for (Row row : result) {
                reply.addRow(row, width);
                int size = reply.size();
                if (size > maxFrameBytes) {
                    throw Refusal.invalid("the answer has over " + maxFrameBytes + " bytes; ask for it in pages");
                } else if (size - counted >= COUNTED_BYTES) {
                    requireRoom(size - counted);
                    share.add(size - counted);
                    counted = size;
                    ticket.onAnswerGrown(size);
                }
            }
            requireRoom(reply.size() - counted);
            return reply;
        } finally {
            share.add(-counted);
        }
    }

    private void requireRoom(int bytes) {
        if (!share.hasRoomForAnswer(bytes)) {
            throw share.refusal();
        }
    }
}
