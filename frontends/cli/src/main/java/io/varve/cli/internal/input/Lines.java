package io.varve.cli.internal.input;

import io.varve.cli.internal.text.Failure;
import java.util.List;

/** The lines of data in a file, each as named fields. It starts before the first. */
public interface Lines {
    /** Throws only where the file cannot be read any further. */
    boolean next();

    /** Throws if the current line is malformed. Its fields count only after that. */
    void check();

    /** Those of the current line's fields. A field without a name is empty. */
    List<String> names();

    /** If it holds text it may be stored as it stands, so that no type would refuse an escape left in it. */
    Field field(int index, boolean holdsText);

    Dialect dialect();

    /** What must come before some of these lines, for them to be a file of the same kind. */
    String heading();

    /** The current line as text, with its line break. */
    String source();

    /** Blames the physical line on which the current one starts. */
    Failure failure(String cause);
}
