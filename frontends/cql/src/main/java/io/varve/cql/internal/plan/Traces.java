package io.varve.cql.internal.plan;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The rows of {@code system_traces}, for the latest traces only. They are never stored. Thread-safe. */
public final class Traces {
    private static final int MAX_TRACES = 1000;

    private record Rows(Map<String, Object> session, List<Map<String, Object>> events) {}

    @GuardedBy("this")
    private final Map<UUID, Rows> traces = new LinkedHashMap<>();

    public synchronized void put(UUID id, Map<String, Object> session, List<Map<String, Object>> events) {
        traces.put(id, new Rows(session, events));
        if (traces.size() > MAX_TRACES) {
            traces.remove(traces.keySet().iterator().next());
        }
    }

    /** Of the table {@code sessions} or {@code events}, as maps from column names to Java values. */
    public synchronized List<Map<String, Object>> rowsOf(String table) {
        return table.equals("sessions")
                ? traces.values().stream().map(Rows::session).toList()
                : traces.values().stream().flatMap(rows -> rows.events.stream()).toList();
    }
}
