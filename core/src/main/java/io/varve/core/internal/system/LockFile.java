package io.varve.core.internal.system;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The {@code LOCK} file, which keeps other processes out. Thread-safe.
 *
 * <p>The operating system's lock ends with its process, so no crash leaves a store locked. But POSIX also drops it when
 * the process closes <em>any</em> descriptor of the file, as an application does that copies or hashes its store. So
 * getting that lock is not proof enough, and two more things stand behind it:
 *
 * <ol>
 *   <li>A writer puts its {@link LockOwner} in the file, and blanks it on closing. An opener that gets the lock and
 *       finds an owner asks the system whether that process still holds the file.
 *   <li>The holder {@linkplain #renew renews} the lock several times a second. If a writer finds it taken, it answers
 *       by changing the file. So an opener that cannot see the owner's process keeps the lock and waits for an answer.
 * </ol>
 *
 * For example, A has the store open in one container, and reads {@code LOCK}. B, in another, gets the lock before A
 * renews it, and finds A's name with {@code answers 0}. A's next renewal fails, so A writes {@code answers 1}. B sees
 * that and gives up, and the renewal after that succeeds. Had A been killed, B would have seen no change, and gone in.
 */
final class LockFile implements Handle {
    /** Many times {@link LockKeeper#PERIOD_MILLIS}, to outlast a pause of the owner's JVM. */
    private static final long ANSWER_WAIT_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    /** The text is padded and never cut, so that writing it again needs no space on a full disk. */
    private static final int TEXT_BYTES = 256;
    /** The locked bytes lie past the text, since on Windows nobody else can read what is locked. */
    private static final long HELD_BYTE = 1 << 30;
    /** Java renews a lock only by releasing it first, so that is done at a second byte, while the first stays held. */
    private static final long RENEWED_BYTE = HELD_BYTE + 1;

    private final boolean shared;
    private final @Nullable LockOwner self;

    @GuardedBy("this")
    private final RandomAccessFile file;

    @GuardedBy("this")
    private @Nullable FileLock renewed;

    /** Whether this is a writer that has been let in, and has yet to close. */
    @GuardedBy("this")
    private boolean owning;

    @GuardedBy("this")
    private boolean named;

    @GuardedBy("this")
    private long answers;

    /** Opens a file that exists, and that nothing else in this process has locked. */
    LockFile(Path path, boolean shared) throws IOException {
        this.shared = shared;
        self = LockOwner.thisProcess(path);
        file = new RandomAccessFile(path.toFile(), shared ? "r" : "rw");
    }

    /** False if another process has the store open. The caller closes this in either case. */
    synchronized boolean tryAcquire() throws IOException {
        if (file.getChannel().tryLock(HELD_BYTE, 1, shared) == null || !tryLockRenewedByte() || hasLiveOwner()) {
            return false;
        }
        owning = !shared;
        writeOwner();
        return tryLockRenewedByte(); // The lock may have been dropped, and taken, before the file named an owner.
    }

    /** Takes the lock again, in case it was dropped, and answers an opener that has taken it meanwhile. */
    synchronized void renew() throws IOException {
        if (!tryLockRenewedByte()) {
            answers++;
            writeOwner();
        } else if (!named) {
            writeOwner();
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (owning && isNamedInFile()) {
                writeText("");
            }
        } catch (IOException e) {
            // The next opener finds that this process no longer holds the file.
        }
        owning = false;
        Quietly.close(file);
    }

    @GuardedBy("this")
    private boolean tryLockRenewedByte() throws IOException {
        if (renewed != null) {
            renewed.release();
        }
        renewed = file.getChannel().tryLock(RENEWED_BYTE, 1, shared);
        return renewed != null;
    }

    @GuardedBy("this")
    private boolean hasLiveOwner() throws IOException {
        String text = readText();
        LockOwner owner = LockOwner.parse(text);
        if (owner == null || self == null) {
            return false;
        }
        return switch (owner.seenBy(self)) {
            case HOLDS_THE_FILE -> true;
            case GONE -> false;
            case UNKNOWN -> awaitAnswer(text);
        };
    }

    /** Whether the owner changes the text, other than by closing. An interrupt is only passed on. */
    @GuardedBy("this")
    private boolean awaitAnswer(String before) throws IOException {
        boolean interrupted = false;
        try {
            for (long start = System.nanoTime(); ; LockSupport.parkNanos(POLL_NANOS)) {
                boolean lastLook = System.nanoTime() - start > ANSWER_WAIT_NANOS;
                String text = readText();
                if (!text.equals(before)) {
                    return !text.isBlank();
                } else if (lastLook) {
                    return false;
                }
                interrupted |= Thread.interrupted();
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @GuardedBy("this")
    private void writeOwner() {
        try {
            if (owning && self != null && (!named || isNamedInFile())) {
                writeText(self.format() + "answers " + answers + "\n");
                named = true;
            }
        } catch (IOException e) {
            // A store must open on a full disk. The system's lock holds meanwhile, and each renewal tries again.
        }
    }

    @GuardedBy("this")
    private boolean isNamedInFile() throws IOException {
        return self != null && self.equals(LockOwner.parse(readText()));
    }

    @GuardedBy("this")
    private String readText() throws IOException {
        byte[] bytes = new byte[TEXT_BYTES];
        file.seek(0);
        return new String(bytes, 0, Math.max(0, file.read(bytes)), US_ASCII);
    }

    @GuardedBy("this")
    private void writeText(String text) throws IOException {
        assert text.length() <= TEXT_BYTES : text;
        file.seek(0);
        file.write((text + " ".repeat(TEXT_BYTES - text.length())).getBytes(US_ASCII));
    }
}
