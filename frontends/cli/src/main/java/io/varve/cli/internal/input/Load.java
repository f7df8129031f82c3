package io.varve.cli.internal.input;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import io.varve.cli.internal.text.Console;
import io.varve.cli.internal.text.Failure;
import io.varve.cli.internal.text.NewFile;
import io.varve.cli.internal.text.Progress;
import io.varve.cli.internal.text.Text;
import io.varve.cql.CqlException;
import io.varve.error.InvalidInputException;
import io.varve.error.VarveException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Adds a file's lines to one batch, and commits it after the last. Whatever stops it before that loads nothing. */
public final class Load {
    private static final int MAX_NOTED_REJECTS = 100;
    private static final Duration SIGNAL_DELAY = Duration.ofMillis(200);

    /** Where the lines go. */
    public interface Target {
        /** Adds the current line to the batch, or throws why it cannot. */
        void add();

        /** False once a line that was refused has left a part of itself in the batch. */
        boolean isWhole();

        /** After the last line. It throws what only the whole file can show. */
        default void finish() {}

        /** Returns once the batch would survive a power cut. */
        void commit();
    }

    private final TextFile file;
    private final Lines lines;
    private final @Nullable Path rejectsPath;
    private final Console console;
    private final boolean hasLines;
    private final Lock committing = new ReentrantLock();

    @GuardedBy("committing")
    private boolean isCommitted;

    private long loaded;
    private long rejected;

    /** Reads the first line, so that a mistake there is found before a store is created. */
    public Load(TextFile file, Lines lines, FileOptions options, Console console) {
        this.file = file;
        this.lines = lines;
        this.console = console;
        rejectsPath = options.rejects;
        hasLines = next();
        if (hasLines && rejectsPath == null) {
            try {
                lines.check();
            } catch (Failure e) {
                throw stoppedAtLine(e, !e.isFatal());
            }
        }
    }

    /** Returns a summary. */
    public String into(Target target, Object name) {
        var lastWords = new Thread(this::interrupted);
        Runtime.getRuntime().addShutdownHook(lastWords);
        Progress progress = console.progress(file::fractionRead);
        try (NewFile rejects = rejectsPath == null ? null : new NewFile(rejectsPath)) {
            for (boolean more = hasLines; more; more = next()) {
                add(target, rejects);
                progress.update(loaded + rejected);
            }
            if (loaded == 0 && rejected > 0) {
                throw stopped(file.name() + " has no line that can be loaded");
            }
            finish(target);
            commit(target, rejected == 0 ? null : rejects);
        } catch (VarveException e) {
            throw new Failure(Text.sentence(e.getMessage()) + " Run the import again once the store is mended.");
        } finally {
            progress.close();
            forget(lastWords);
        }
        return "Imported " + Text.count(loaded, "line") + " into " + name
                + (rejected == 0 ? "." : ", and set " + Text.number(rejected) + " aside in " + rejectsPath + ".");
    }

    public static Failure stopped(@Nullable String cause) {
        return new Failure(Text.sentence(cause) + " Nothing was loaded.");
    }

    private boolean next() {
        try {
            return lines.next();
        } catch (Failure e) {
            throw stopped(e.getMessage());
        }
    }

    private void add(Target target, @Nullable NewFile rejects) {
        try {
            lines.check();
            target.add();
            loaded++;
        } catch (Failure | InvalidInputException | CqlException e) {
            boolean canGoOn = target.isWhole() && !(e instanceof Failure failure && failure.isFatal());
            if (rejects == null || !canGoOn) {
                throw stoppedAtLine(e, canGoOn);
            }
            String text = (rejected++ == 0 ? lines.heading() : "") + lines.source();
            rejects.out().write(writer -> writer.write(text));
            if (rejected <= MAX_NOTED_REJECTS) {
                console.note(lines.failure(String.valueOf(e.getMessage())).getMessage()
                        + (rejected == MAX_NOTED_REJECTS ? ". No more causes are printed" : ""));
            }
        }
    }

    private Failure stoppedAtLine(RuntimeException cause, boolean couldGoOn) {
        Failure failure =
                stopped(lines.failure(String.valueOf(cause.getMessage())).getMessage());
        return couldGoOn ? new Failure(failure.getMessage() + " --rejects FILE sets bad lines aside.") : failure;
    }

    private void finish(Target target) {
        try {
            if (hasLines) {
                target.finish();
            }
        } catch (Failure e) {
            throw stopped(file.name() + ": " + e.getMessage());
        }
    }

    private void commit(Target target, @Nullable NewFile rejects) {
        if (file.fractionRead().isEmpty() && hasLines) {
            // Ctrl-C also ends the program that fills a pipe, and that end of file may outrun the signal.
            LockSupport.parkNanos(SIGNAL_DELAY.toNanos());
        }
        committing.lock();
        try {
            if (rejects != null) {
                rejects.sync();
            }
            target.commit();
            isCommitted = true;
            if (rejects != null) {
                rejects.publish();
            }
        } finally {
            committing.unlock();
        }
    }

    /** On Ctrl-C or SIGTERM. The lock is kept, so that no commit follows the message. */
    @SuppressWarnings({"LockNotBeforeTry", "GuardedBy"})
    private void interrupted() {
        committing.lock();
        console.note("the import was interrupted" + (isCommitted ? " after all was loaded." : ". Nothing was loaded."));
    }

    private static void forget(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The JVM is going down, and the hook is running.
        }
    }
}
