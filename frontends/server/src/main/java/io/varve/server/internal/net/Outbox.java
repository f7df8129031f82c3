package io.varve.server.internal.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.varve.server.internal.wire.Buffers;
import io.varve.server.internal.wire.Segments;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The frames on their way to one client. Any thread adds them, and the event loop writes many with one system call. */
final class Outbox {
    /** @param segments what it has yet to be wrapped in, together with the small frames beside it */
    private record Item(ByteBuf bytes, @Nullable Segments segments) {}

    /** With more than this unsent, the client gets no more work done. */
    private static final int FULL_BYTES = 1 << 20;

    private static final int WRITE_BYTES = 64 << 10;

    private final Channel channel;
    private final Buffers.Share share;
    private final Runnable onProgress;
    private final Queue<Item> ready = new ConcurrentLinkedQueue<>();
    private final AtomicLong unsentBytes = new AtomicLong();
    private final AtomicBoolean flushDue = new AtomicBoolean();
    private volatile @Nullable Segments segments;
    private int writes;

    /** Tells of each flush and each finished write, on the event loop. */
    Outbox(Channel channel, Buffers.Share share, Runnable onProgress) {
        this.channel = channel;
        this.share = share;
        this.onProgress = onProgress;
    }

    /** For the frames that are added from now on. */
    void wrapIn(Segments value) {
        segments = value;
    }

    /** A large frame is checksummed and compressed on this thread, to spare the event loop. */
    void add(ByteBuf frame) {
        Segments outer = segments;
        Item item = outer != null && frame.readableBytes() >= WRITE_BYTES
                ? new Item(outer.wrap(frame), null)
                : new Item(frame, outer);
        share.add(item.bytes.readableBytes());
        unsentBytes.addAndGet(item.bytes.readableBytes());
        ready.add(item);
    }

    long unsentBytes() {
        return unsentBytes.get();
    }

    /** Refusals take memory too, so a connection that has no room left must read them before it gets more. */
    boolean isFull() {
        long unsent = unsentBytes();
        return unsent > FULL_BYTES || (unsent > share.ownBytes() / 2 && !share.hasRoomFor(0));
    }

    /** Whether the socket has yet to take some of what was flushed. On the event loop. */
    boolean isWriting() {
        return writes > 0;
    }

    void flushSoon() {
        try {
            if (flushDue.compareAndSet(false, true)) {
                channel.eventLoop().execute(this::flush);
            }
        } catch (RejectedExecutionException e) {
            // The server has closed, and this connection with it.
        }
    }

    /** On the event loop. */
    void flush() {
        flushDue.set(false);
        try {
            while (!ready.isEmpty()) {
                writeNext();
            }
            channel.flush();
            onProgress.run();
        } catch (RuntimeException | OutOfMemoryError e) { // Answers are lost, so the client must not wait for them.
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    private void writeNext() {
        Item first = ready.remove();
        if (first.bytes.readableBytes() >= WRITE_BYTES) {
            write(first.bytes, first.bytes.readableBytes());
            return;
        }
        Segments outer = first.segments;
        int capacity = (int) Math.min(unsentBytes(), WRITE_BYTES);
        ByteBuf joined =
                outer == null ? channel.alloc().ioBuffer(capacity) : Unpooled.buffer(first.bytes.readableBytes());
        joined.writeBytes(first.bytes);
        while (!ready.isEmpty()
                && Objects.equals(ready.element().segments, outer)
                && joined.readableBytes() + ready.element().bytes.readableBytes() <= WRITE_BYTES) {
            joined.writeBytes(ready.remove().bytes);
        }
        int bytes = joined.readableBytes();
        write(outer == null ? joined : outer.wrap(joined), bytes);
    }

    /** @param bytes as they were counted */
    private void write(ByteBuf frames, int bytes) {
        writes++;
        var unused = channel.write(frames).addListener(written -> {
            writes--;
            share.add(-bytes);
            unsentBytes.addAndGet(-bytes);
            if (written.isSuccess()) {
                onProgress.run();
            } else if (channel.isOpen()) {
                channel.pipeline().fireExceptionCaught(written.cause());
            }
        });
    }
}
