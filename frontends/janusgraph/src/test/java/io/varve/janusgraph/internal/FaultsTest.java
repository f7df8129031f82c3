package io.varve.janusgraph.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.error.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.janusgraph.diskstorage.util.BackendOperation;
import org.junit.jupiter.api.Test;

class FaultsTest {
    @Test
    void janusGraphRetriesWhatTheOperatingSystemRefused() {
        var attempts = new AtomicInteger();
        int last = BackendOperation.execute(
                () -> Faults.call(() -> {
                    if (attempts.incrementAndGet() == 1) {
                        throw new StorageException("the disk is full", new IOException());
                    }
                    return attempts.get();
                }),
                Duration.ofMinutes(1));

        assertThat(last).isEqualTo(2);
    }
}
