package io.varve.cli.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.varve.cql.Cql;
import io.varve.server.Server;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * Goes through a server's first second in a scratch directory. bin/varve has the JVM archive the classes that this
 * loads, so that a real server need not load them one by one.
 */
final class Rehearsal {
    private static final int STARTUP = 0x01;
    private static final int READY = 0x02;
    private static final int QUERY = 0x07;
    private static final int RESULT = 0x08;
    private static final List<String> STATEMENTS = List.of(
            "SELECT cluster_name FROM system.local WHERE key = 'local'",
            "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
            "CREATE TABLE ks.t (k int, c int, v text, PRIMARY KEY (k, c))",
            "SELECT * FROM system_schema.keyspaces",
            "SELECT * FROM system_schema.tables",
            "SELECT * FROM system_schema.columns",
            "INSERT INTO ks.t (k, c, v) VALUES (1, 1, 'v')",
            "SELECT * FROM ks.t WHERE k = 1");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        // The port is refused, once the command line has been parsed.
        OutputStream nowhere = OutputStream.nullOutputStream();
        Main.run(InputStream.nullInputStream(), nowhere, nowhere, stream -> false, "serve", args[0], "--port", "-1");
        try (Cql cql = Cql.open(Path.of(args[0]));
                Server server = Server.start(cql);
                var socket = new Socket(
                        server.address().getAddress(), server.address().getPort())) {
            socket.setSoTimeout(60_000);
            ask(socket, STARTUP, "\0\1\0\13CQL_VERSION\0\0053.0.0", READY);
            for (String statement : STATEMENTS) {
                ask(socket, QUERY, "\0\0\0" + (char) statement.length() + statement + "\0\1\0", RESULT);
            }
        }
    }

    /** Sends a frame whose body has only bytes below 128, and reads the answer. */
    static void ask(Socket socket, int opcode, String body, int expected) throws IOException {
        ByteBuffer frame =
                ByteBuffer.allocate(9 + body.length()).putInt(4 << 24).put((byte) opcode);
        socket.getOutputStream()
                .write(frame.putInt(body.length()).put(body.getBytes(US_ASCII)).array());
        var in = new DataInputStream(socket.getInputStream());
        in.skipNBytes(4);
        int answer = in.readByte();
        in.skipNBytes(in.readInt());
        if (answer != expected) {
            throw new IOException("the answer has the opcode " + answer + ", not " + expected);
        }
    }
}
