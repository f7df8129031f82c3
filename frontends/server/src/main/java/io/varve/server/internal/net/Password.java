package io.varve.server.internal.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.error.InvalidInputException;
import java.security.MessageDigest;
import java.util.Arrays;

/** The one user and password that a server accepts, by SASL PLAIN. */
public final class Password {
    /** The name by which drivers know that mechanism. */
    static final String AUTHENTICATOR = "org.apache.cassandra.auth.PasswordAuthenticator";

    private final byte[] expected;

    public Password(String user, String secret) {
        if (user.isEmpty() || secret.isEmpty() || (user + secret).indexOf(0) >= 0) {
            throw new InvalidInputException("neither the user nor the password may be empty, or have a NUL in it");
        }
        expected = (user + '\0' + secret).getBytes(UTF_8);
    }

    /** A token is an identity to act as, which is ignored, the user and the password, with a NUL between each two. */
    boolean admits(byte[] token) {
        for (int i = 0; i < token.length; i++) {
            if (token[i] == 0) { // The comparison takes a time that depends only on its first argument's length.
                return MessageDigest.isEqual(Arrays.copyOfRange(token, i + 1, token.length), expected);
            }
        }
        return false;
    }
}
