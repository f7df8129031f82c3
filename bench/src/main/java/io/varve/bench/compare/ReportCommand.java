package io.varve.bench.compare;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Prints the tables of all the trials in a folder, and leaves them there with a chart. */
@Command(name = "report", description = "Reports the trials that compare has saved in a folder.")
public final class ReportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DIR", description = "The folder of results. It gets a report.md and a chart.svg.")
    Path folder = Path.of("");

    @Override
    public Integer call() throws IOException {
        System.out.print(write(new ResultFolder(folder)));
        return 0;
    }

    /** Returns the Markdown. */
    static String write(ResultFolder results) throws IOException {
        List<Scoreboard> boards = Scoreboard.of(results.all());
        if (boards.isEmpty()) {
            throw new IOException("there are no results in " + results.path());
        }
        String report = boards.stream().map(Report::of).collect(joining("\n\n", "", "\n"));
        Files.writeString(results.path().resolve("report.md"), report);
        Files.writeString(results.path().resolve("chart.svg"), Chart.of(boards));
        System.err.println("The trials, report.md and chart.svg are in " + results.path());
        return report;
    }
}
