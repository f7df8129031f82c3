package io.varve.server.internal.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.SslHandler;
import io.varve.error.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;

/** The server's side of TLS. A mistake in its files is named at once, and not by every handshake failing. */
public final class Tls {
    private final SSLContext context;

    private Tls(SSLContext context) {
        this.context = context;
    }

    public static Tls of(SSLContext context) {
        try {
            context.createSSLEngine();
        } catch (IllegalStateException e) {
            throw new InvalidInputException("the TLS context is not initialized");
        }
        return new Tls(context);
    }

    public static Tls read(Path chainFile, Path keyFile) {
        List<byte[]> certificates = blocks(chainFile, "CERTIFICATE", "");
        byte[] encodedKey = blocks(keyFile, "PRIVATE KEY", "; openssl pkcs8 -topk8 -nocrypt converts other forms")
                .get(0);
        try {
            List<Certificate> chain = new ArrayList<>();
            for (byte[] encoded : certificates) {
                chain.add(
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded)));
            }
            return new Tls(context(pairOf(chain.get(0).getPublicKey(), encodedKey), chain));
        } catch (CertificateException e) {
            throw new InvalidInputException(chainFile + " has a damaged certificate");
        } catch (InvalidKeySpecException | SignatureException e) {
            throw new InvalidInputException(keyFile + " is not the key of the first certificate in " + chainFile);
        } catch (GeneralSecurityException | IOException e) {
            throw new InvalidInputException(chainFile + " cannot be used: " + e.getMessage());
        }
    }

    ChannelHandler newHandler() {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(false);
        var handler = new SslHandler(engine);
        handler.setHandshakeTimeoutMillis(0); // The time to log in covers it.
        return handler;
    }

    private static List<byte[]> blocks(Path file, String label, String advice) {
        try {
            List<byte[]> blocks = Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
                    .matcher(Files.readString(file, ISO_8859_1))
                    .results()
                    .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                    .toList();
            if (blocks.isEmpty()) {
                throw new InvalidInputException(file + " has no PEM block that starts with BEGIN " + label + advice);
            }
            return blocks;
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException(file + " has a damaged PEM block");
        } catch (IOException e) {
            throw new InvalidInputException(file + " is not a file that can be read");
        }
    }

    /** Decodes a private key, and proves by a signature that it belongs to the public one. */
    private static PrivateKey pairOf(PublicKey known, byte[] encoded) throws GeneralSecurityException {
        String algorithm = known.getAlgorithm();
        PrivateKey key = KeyFactory.getInstance(algorithm).generatePrivate(new PKCS8EncodedKeySpec(encoded));
        Signature signature = Signature.getInstance(
                switch (algorithm) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> algorithm;
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(known);
        if (!signature.verify(signed)) {
            throw new SignatureException();
        }
        return key;
    }

    private static SSLContext context(PrivateKey key, List<Certificate> chain)
            throws GeneralSecurityException, IOException {
        char[] none = {};
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, none);
        store.setKeyEntry("server", key, none, chain.toArray(Certificate[]::new));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, none);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
