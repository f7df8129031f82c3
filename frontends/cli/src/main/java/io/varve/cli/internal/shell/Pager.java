package io.varve.cli.internal.shell;

/** Decides how much of a result is printed at once. */
interface Pager {
    /** For a pipe or a file. A table is lined up in parts, so that memory does not grow with it. */
    Pager NONE = new Pager() {
        @Override
        public int rows() {
            return 5000;
        }

        @Override
        public boolean wantsMore() {
            return true;
        }
    };

    int rows();

    /** Asked after each page that is not the last. */
    boolean wantsMore();
}
