package io.varve.kafka.example;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;

/** Reads rows through any {@link UsersNode}. */
public final class UsersClient {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    /** Asks the node on this port until the row is as expected, and returns the port of the node that said so. */
    public int await(int port, String row, String expected) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://" + Broker.HOST + ":" + port + "/" + row))
                .timeout(PATIENCE)
                .build();
        String last = "";
        for (Instant deadline = Instant.now().plus(PATIENCE); Instant.now().isBefore(deadline); Thread.sleep(100)) {
            try {
                HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
                if (response.statusCode() == 200 && response.body().equals(expected)) {
                    return response.uri().getPort();
                }
                last = response.statusCode() + " " + response.body();
            } catch (IOException notUp) {
                last = notUp.toString();
            }
        }
        throw new IllegalStateException(
                "The row " + row + " should be \"" + expected + "\", but the answer is " + last);
    }
}
