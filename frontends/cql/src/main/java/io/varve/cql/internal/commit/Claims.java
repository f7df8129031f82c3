package io.varve.cql.internal.commit;

import io.varve.ColumnFamily;
import io.varve.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where one attempt of a transaction has written. The engine runs it again if a rival has changed what it read, or
 * would hide what it wrote.
 *
 * <p>A plain write has no such test: it trusts its partition to stay as it has read it. So the commit takes the
 * partitions' locks, and comes wholly before that read or after that write.
 */
public final class Claims {
    private final Transaction transaction;
    private final Set<Locks.Stripe> stripes = new HashSet<>();
    private final Set<ColumnFamily<?, ?, ?>> families = new HashSet<>();

    public Claims(Transaction transaction) {
        this.transaction = transaction;
    }

    /** Takes note of where a statement is about to write. */
    public void add(List<Locks.Stripe> written, Collection<ColumnFamily<?, ?, ?>> writtenFamilies) {
        stripes.addAll(written);
        for (ColumnFamily<?, ?, ?> family : writtenFamilies) {
            if (families.add(family)) {
                transaction.requireWinningIn(family);
            }
        }
    }

    /** Takes the locks for the commit, and says whether there is anything to commit. */
    public boolean lock() {
        if (transaction.batch().size() == 0) {
            return false;
        }
        transaction.batch().awaitTurn(families);
        transaction.onEnd(Locks.lock(new ArrayList<>(stripes), true)::close);
        return true;
    }
}
