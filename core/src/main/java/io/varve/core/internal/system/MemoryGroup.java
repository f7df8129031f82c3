package io.varve.core.internal.system;

import io.varve.core.internal.bytes.Jdk;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pieces of native memory that are freed together, which costs far less than {@link ForeignArena one by one}. One thread at
 * a time.
 */
public final class MemoryGroup {
    private final List<NativeMemory> pieces = new ArrayList<>();
    private final @Nullable NativeMemory loan;
    private int loanUsed;
    private @Nullable ForeignArena arena;

    public MemoryGroup() {
        this(null);
    }

    /** @param loan memory to cut pieces from while they fit. It is the caller's again once the group is freed. */
    public MemoryGroup(@Nullable NativeMemory loan) {
        this.loan = loan;
    }

    /** As {@link NativeMemory#allocate}. */
    public NativeMemory allocate(int bytes) {
        NativeMemory piece;
        if (loan != null && bytes <= loan.capacity() - loanUsed) {
            piece = loan.slice(loanUsed, bytes);
            loanUsed += NativeMemory.align(bytes);
        } else {
            piece = Jdk.HAS_FOREIGN ? allocateInArena(bytes) : NativeMemory.allocate(bytes);
        }
        pieces.add(piece);
        return piece;
    }

    /** Afterwards, every access to a piece fails its bounds check. */
    public void free() {
        pieces.forEach(NativeMemory::free);
        pieces.clear();
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }

    private NativeMemory allocateInArena(int bytes) {
        if (arena == null) {
            arena = new ForeignArena();
        }
        try {
            return ForeignMemory.allocateIn(arena, bytes);
        } catch (IllegalArgumentException | OutOfMemoryError e) {
            throw NativeMemory.refusal(bytes, e);
        }
    }
}
