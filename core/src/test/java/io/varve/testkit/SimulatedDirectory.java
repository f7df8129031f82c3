package io.varve.testkit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Names as they are now, as they were at the last sync, and the changes between. */
final class SimulatedDirectory implements SimulatedNode {
    /** A creation has no {@code from}, and a deletion no {@code to}. */
    private record Change(String from, String to, SimulatedNode node) {
        void applyTo(Map<String, SimulatedNode> names) {
            if (from != null) {
                names.remove(from, node);
            }
            if (to != null) {
                names.put(to, node);
            }
        }
    }

    final NavigableMap<String, SimulatedNode> entries = new TreeMap<>();
    private final Map<String, SimulatedNode> durable = new TreeMap<>();
    private final List<Change> unsynced = new ArrayList<>();

    void add(String name, SimulatedNode node) {
        change(new Change(null, name, node));
    }

    void rename(String from, String to) {
        change(new Change(from, to, entries.get(from)));
    }

    void remove(String name) {
        change(new Change(name, null, entries.get(name)));
    }

    /** Removes a name so that no crash brings it back, and leaves other changes as volatile as they were. */
    void erase(String name) {
        SimulatedNode node = entries.remove(name);
        durable.remove(name);
        unsynced.removeIf(change -> change.node == node || name.equals(change.to));
    }

    void sync() {
        unsynced.forEach(change -> change.applyTo(durable));
        unsynced.clear();
    }

    @Override
    public SimulatedDirectory copy(UnaryOperator<SimulatedNode> copyOfChild) {
        var copy = new SimulatedDirectory();
        entries.forEach((name, node) -> copy.entries.put(name, copyOfChild.apply(node)));
        durable.forEach((name, node) -> copy.durable.put(name, copyOfChild.apply(node)));
        unsynced.forEach(
                change -> copy.unsynced.add(new Change(change.from, change.to, copyOfChild.apply(change.node))));
        return copy;
    }

    @Override
    public SimulatedDirectory after(PowerCut cut, UnaryOperator<SimulatedNode> copyOfChild) {
        // A rename that is kept brings that file's earlier changes along: else the file would end up with two names.
        Set<SimulatedNode> renamed = new HashSet<>();
        List<Change> kept = new ArrayList<>();
        for (int i = unsynced.size() - 1; i >= 0; i--) {
            Change change = unsynced.get(i);
            if (renamed.contains(change.node) || cut.keepsName()) {
                kept.add(0, change);
                if (change.from != null && change.to != null) {
                    renamed.add(change.node);
                }
            }
        }
        var survivor = new SimulatedDirectory();
        survivor.entries.putAll(durable);
        kept.forEach(change -> change.applyTo(survivor.entries));
        survivor.entries.replaceAll((name, node) -> copyOfChild.apply(node));
        survivor.durable.putAll(survivor.entries);
        return survivor;
    }

    private void change(Change change) {
        change.applyTo(entries);
        unsynced.add(change);
    }
}
