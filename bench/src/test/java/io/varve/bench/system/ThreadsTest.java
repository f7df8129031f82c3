package io.varve.bench.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @Test
    void eachNumberKeepsAThreadOfItsOwn() {
        List<Thread> first = Threads.join(Threads.start(2, number -> Thread.currentThread()));
        assertNotEquals(first.get(0), first.get(1));
        assertEquals(first, Threads.join(Threads.start(2, number -> Thread.currentThread())));
    }
}
