package io.varve.bench.compare;

import io.varve.bench.compare.Scoreboard.Peer;
import io.varve.bench.system.Markdown;
import io.varve.bench.workload.Workload;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Varve's throughput over each peer's as an SVG: a panel for each peer, and a bar for each workload and scoreboard. */
final class Chart {
    private static final List<String> COLOURS = List.of("#1f6fb2", "#e69f00", "#009e73", "#cc79a7");
    private static final int LABEL_WIDTH = 170;
    private static final int PANEL_WIDTH = 250;
    private static final int BAR_SPACE = 195;
    private static final int BAR_HEIGHT = 11;
    private static final int GAP = 8;
    private static final int LINE_HEIGHT = 18;

    private final List<Scoreboard> boards;
    private final List<Peer> peers;
    private final List<Workload> workloads;
    private final int top;
    private final StringBuilder svg = new StringBuilder();

    private Chart(List<Scoreboard> boards) {
        this.boards = boards;
        peers = Arrays.stream(Peer.values())
                .filter(peer -> largest(peer, List.of(Workload.values())) > 0)
                .toList();
        workloads = Arrays.stream(Workload.values())
                .filter(each -> peers.stream().anyMatch(peer -> largest(peer, List.of(each)) > 0))
                .toList();
        top = (boards.size() + 3) * LINE_HEIGHT + GAP;
    }

    static String of(List<Scoreboard> boards) {
        return new Chart(boards).draw();
    }

    private String draw() {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                LABEL_WIDTH + Math.max(2, peers.size()) * PANEL_WIDTH, rowTop(workloads.size()) + GAP);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add(
                "<text x='%d' y='%d' font-weight='bold'>Varve's throughput over its peers'. The dashed line is a tie.</text>",
                LABEL_WIDTH, LINE_HEIGHT);
        for (int i = 0; i < boards.size(); i++) {
            int y = (i + 2) * LINE_HEIGHT;
            add("<rect x='%d' y='%d' width='10' height='10' fill='%s'/>", LABEL_WIDTH, y - 9, colour(i));
            add(
                    "<text x='%d' y='%d'>%s</text>",
                    LABEL_WIDTH + 16, y, boards.get(i).title());
        }
        for (int row = 0; row < workloads.size(); row++) {
            add(
                    "<text x='%d' y='%d' text-anchor='end'>%s</text>",
                    LABEL_WIDTH - GAP, rowTop(row) + boards.size() * BAR_HEIGHT / 2 + 4, workloads.get(row));
        }
        for (int i = 0; i < peers.size(); i++) {
            panel(peers.get(i), LABEL_WIDTH + i * PANEL_WIDTH);
        }
        return svg + "</svg>\n";
    }

    /** Each has a linear scale of its own, from zero. */
    private void panel(Peer peer, int left) {
        double scale = BAR_SPACE / Math.max(1, largest(peer, workloads));
        add("<text x='%d' y='%d' font-weight='bold'>Over %s</text>", left, top - GAP, peer.title);
        add(
                "<path d='M%.1f %dV%d' stroke='#555' stroke-dasharray='3'/>",
                left + scale, top - GAP / 2, rowTop(workloads.size()));
        for (int row = 0; row < workloads.size(); row++) {
            for (int i = 0; i < boards.size(); i++) {
                double ratio = boards.get(i).ratio(workloads.get(row), peer);
                int y = rowTop(row) + i * BAR_HEIGHT;
                if (ratio > 0) {
                    add(
                            "<rect x='%d' y='%d' width='%.1f' height='%d' fill='%s'/>",
                            left, y, ratio * scale, BAR_HEIGHT - 1, colour(i));
                    add(
                            "<text x='%.1f' y='%d' font-size='10'>%s</text>",
                            left + Math.max(1, ratio) * scale + 3, y + BAR_HEIGHT - 2, Markdown.number(ratio));
                }
            }
        }
    }

    /** Zero if there is no ratio. */
    private double largest(Peer peer, List<Workload> among) {
        return boards.stream()
                .flatMapToDouble(board -> among.stream().mapToDouble(workload -> board.ratio(workload, peer)))
                .filter(ratio -> ratio > 0)
                .max()
                .orElse(0);
    }

    private int rowTop(int row) {
        return top + row * (boards.size() * BAR_HEIGHT + GAP);
    }

    private static String colour(int board) {
        return COLOURS.get(board % COLOURS.size());
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation is not on the class path.
    private void add(String format, Object... arguments) {
        svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
    }
}
