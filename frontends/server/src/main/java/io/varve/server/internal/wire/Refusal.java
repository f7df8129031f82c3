package io.varve.server.internal.wire;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode;
import com.datastax.oss.protocol.internal.response.error.AlreadyExists;
import com.datastax.oss.protocol.internal.response.error.FunctionFailure;
import com.datastax.oss.protocol.internal.response.error.Unavailable;
import com.datastax.oss.protocol.internal.response.error.Unprepared;
import io.netty.buffer.ByteBuf;
import io.varve.cql.AlreadyExistsException;
import io.varve.cql.ConfigurationException;
import io.varve.cql.CqlException;
import io.varve.cql.FunctionFailureException;
import io.varve.cql.SyntaxException;
import io.varve.cql.UnauthorizedException;

/** An error to answer a request with, under Cassandra's code for it. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Message error;

    private Refusal(int code, String message) {
        this(new com.datastax.oss.protocol.internal.response.Error(code, message));
    }

    private Refusal(com.datastax.oss.protocol.internal.response.Error error) {
        super(error.message, null, false, false);
        this.error = error;
    }

    public static Refusal of(CqlException refused) {
        String message = String.valueOf(refused.getMessage());
        if (refused instanceof AlreadyExistsException exists) {
            return new Refusal(new AlreadyExists(message, exists.keyspace(), exists.table()));
        } else if (refused instanceof FunctionFailureException failed) {
            return new Refusal(new FunctionFailure(message, "system", failed.function(), failed.argumentTypes()));
        } else if (refused instanceof SyntaxException) {
            return new Refusal(ErrorCode.SYNTAX_ERROR, message);
        } else if (refused instanceof UnauthorizedException) {
            return new Refusal(ErrorCode.UNAUTHORIZED, message);
        }
        return refused instanceof ConfigurationException
                ? new Refusal(ErrorCode.CONFIG_ERROR, message)
                : invalid(message);
    }

    public static Refusal server(String message) {
        return new Refusal(ErrorCode.SERVER_ERROR, message);
    }

    public static Refusal protocol(String message) {
        return new Refusal(ErrorCode.PROTOCOL_ERROR, message);
    }

    public static Refusal badCredentials() {
        return new Refusal(ErrorCode.AUTH_ERROR, "the user or the password is wrong");
    }

    public static Refusal overloaded(String message) {
        return new Refusal(ErrorCode.OVERLOADED, message);
    }

    public static Refusal invalid(String message) {
        return new Refusal(ErrorCode.INVALID, message);
    }

    public static Refusal unavailable(Consistency level, int required, int replicas) {
        String message = "%s needs %s replicas, and the keyspace has only %s".formatted(level, required, replicas);
        return new Refusal(new Unavailable(message, level.code, required, replicas));
    }

    public static Refusal unprepared(byte[] id) {
        return new Refusal(new Unprepared("the statement is not prepared, or the schema has changed under it", id));
    }

    /** Not a protocol error, on which drivers drop the connection and all else that runs on it. */
    static Refusal tooLarge(int bytes, int limit) {
        return invalid("the request has " + bytes + " bytes, and the limit is " + limit);
    }

    public Message error() {
        return error;
    }

    public ByteBuf toFrame(int version, int stream) {
        return new Reply(version, error).toFrame(stream, false);
    }
}
