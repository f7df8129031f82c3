package io.varve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.protocol.internal.request.Startup;
import io.varve.error.InvalidInputException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TlsTest {
    private static final String STORE_PASSWORD = "changeit";

    @TempDir
    static Path keys;

    private static SSLContext context;

    @BeforeAll
    static void makeCertificates() throws Exception {
        KeyStore store = generate("server", "EC");
        generate("stranger", "EC");
        generate("rsa", "RSA");
        var own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(store, STORE_PASSWORD.toCharArray());
        var trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(store);
        context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDriverConnectsWithTlsAndTheRightPasswordOnly(boolean pem, @TempDir Path folder) throws Exception {
        ServerOptions options =
                pem ? pem("server", "server") : ServerOptions.defaults().tls(context);
        try (var rig = new Rig(folder, options.password("ann", "sesame"))) {
            rig.run("CREATE TABLE t (k int PRIMARY KEY, v blob)");
            try (CqlSession session =
                    driver(rig).withAuthCredentials("ann", "sesame").build()) {
                ByteBuffer large = ByteBuffer.allocate(3 << 20);
                session.execute("INSERT INTO ks.t (k, v) VALUES (1, ?)", large);
                assertThat(session.execute("SELECT v FROM ks.t").one().getByteBuffer(0))
                        .isEqualTo(large);
            }
            assertThatThrownBy(driver(rig).withAuthCredentials("ann", "barley")::build)
                    .isInstanceOf(AllNodesFailedException.class)
                    .hasMessageContainingAll("AuthenticationException", "password is wrong");
            assertThat(rig.nextWarning()).contains("password is wrong").doesNotContain("barley");
            try (var plain = new Wire(rig.server.address())) {
                plain.send(Wire.encode(0, new Startup()));
                assertThat(rig.nextWarning()).endsWith("it does not use TLS");
            }
        }
    }

    @Test
    void aKeyMustBeThatOfItsCertificate() {
        assertThat(pem("rsa", "rsa").settings().tls()).isNotNull();
        for (String other : new String[] {"stranger", "rsa"}) {
            assertThatThrownBy(() -> pem("server", other))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("is not the key of");
        }
    }

    private static ServerOptions pem(String certificate, String key) {
        return ServerOptions.defaults().tls(keys.resolve(certificate + ".crt"), keys.resolve(key + ".key"));
    }

    private static CqlSessionBuilder driver(Rig rig) {
        return rig.driver(settings -> settings).withSslContext(context);
    }

    private static KeyStore generate(String name, String algorithm) throws Exception {
        Path file = keys.resolve(name + ".p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        Process run = new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        algorithm,
                        "-dname",
                        "CN=localhost",
                        "-keystore",
                        file.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(run.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
        writePem(name + ".crt", "CERTIFICATE", store.getCertificate("mykey").getEncoded());
        writePem(
                name + ".key",
                "PRIVATE KEY",
                store.getKey("mykey", STORE_PASSWORD.toCharArray()).getEncoded());
        return store;
    }

    private static void writePem(String name, String label, byte[] bytes) throws IOException {
        String body = Base64.getMimeEncoder().encodeToString(bytes);
        Files.writeString(
                keys.resolve(name), "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n");
    }
}
