package io.varve.server.internal.run;

import com.datastax.oss.protocol.internal.Message;
import io.varve.cql.Trace;
import io.varve.server.internal.wire.Frame;
import io.varve.server.internal.wire.Reply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request, with what lasts from its arrival through all attempts to run it.
 *
 * @param standIn what {@link Clocks#standIn} said when it arrived
 * @param trace if it asks for one
 */
public record Exchange(
        Frame frame, @Nullable Long standIn, @Nullable Trace trace) {
    /** For a request that is no statement. */
    public static Exchange of(Frame frame) {
        return new Exchange(frame, null, null);
    }

    public Reply reply(Message message) {
        return reply(message, List.of());
    }

    /** Adds an event to its trace. */
    public void note(String activity) {
        if (trace != null) {
            trace.event(activity);
        }
    }

    /** Before the answer leaves, so that the client finds a whole trace at once. */
    public void finish() {
        if (trace != null) {
            trace.finish();
        }
    }

    int version() {
        return frame.version();
    }

    Reply reply(Message message, List<String> warnings) {
        return new Reply(version(), trace == null ? null : trace.id(), warnings, message);
    }
}
