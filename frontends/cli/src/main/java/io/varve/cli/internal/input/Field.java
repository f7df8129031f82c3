package io.varve.cli.internal.input;

/** One value of a line, with its escapes undone. */
public record Field(String text, Form form) {
    static final Field NULL = new Field("", Form.NULL);
    static final Field GAP = new Field("", Form.GAP);

    /** What the file's syntax says about it. */
    public enum Form {
        TEXT,
        /** A number of JSON, on which no convention of the file bears. */
        NUMBER,
        /** An array or an object of JSON. */
        STRUCTURE,
        NULL,
        /** Nothing between two delimiters. */
        GAP,
        /** Two quotes, from a writer that quotes everything and so may mean null by them. */
        QUOTED_GAP
    }
}
