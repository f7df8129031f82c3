package io.varve.server.internal.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.datastax.oss.protocol.internal.ProtocolConstants.Version;
import com.datastax.oss.protocol.internal.response.Ready;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.timeout.IdleState;
import io.netty.handler.timeout.IdleStateEvent;
import io.varve.cql.CqlException;
import io.varve.cql.SchemaChange;
import io.varve.error.VarveException;
import io.varve.server.internal.admission.Postponed;
import io.varve.server.internal.admission.Ticket;
import io.varve.server.internal.run.Exchange;
import io.varve.server.internal.run.Pages;
import io.varve.server.internal.run.Runner;
import io.varve.server.internal.wire.Buffers;
import io.varve.server.internal.wire.Frame;
import io.varve.server.internal.wire.FrameDecoder;
import io.varve.server.internal.wire.Opcode;
import io.varve.server.internal.wire.Refusal;
import io.varve.server.internal.wire.Reply;
import io.varve.server.internal.wire.Results;
import io.varve.server.internal.wire.SegmentDecoder;
import io.varve.server.internal.wire.Segments;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One client: routes its frames, reads only as fast as it takes its answers, and cuts it off if it stalls. */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final int EVENT_STREAM = -1;
    /** Slows the guessing of passwords. */
    private static final long REFUSAL_MILLIS = 200;

    private final Node node;
    private final SocketChannel channel;
    private final String client;
    private final Buffers.Share share;
    private final Handshake handshake;
    private final Outbox outbox;
    private final Lanes lanes;
    private final Runner runner;
    private final Consumer<SchemaChange> announcer = this::announce;
    private FrameDecoder decoder;
    /** Only under version 5, after STARTUP. */
    private @Nullable SegmentDecoder segments;

    private boolean resumeDue;
    /** It takes no more requests, and closes when all are answered. */
    private boolean finishing;

    private boolean wasCutOff;

    Connection(Node node, SocketChannel channel) {
        this.node = node;
        this.channel = channel;
        client = Listener.text(channel.remoteAddress());
        share = node.buffers().newShare();
        decoder = new FrameDecoder(share);
        handshake = new Handshake(node.settings().password());
        outbox = new Outbox(channel, share, this::regulate);
        lanes = new Lanes(node, channel.eventLoop(), outbox);
        runner = new Runner(
                node.cql().session(channel.localAddress()),
                channel.remoteAddress().getAddress(),
                node.shared(),
                new Pages(node.settings().maxFrameBytes(), share));
    }

    /** Becomes the end of the channel's pipeline. */
    void attach() {
        channel.pipeline().addLast(decoder, this);
    }

    /** From any thread. Returns its closing. */
    ChannelFuture finish() {
        channel.eventLoop().execute(() -> {
            finishing = true;
            outbox.flush();
        });
        return channel.closeFuture();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        node.connections().add(this);
        Future<?> deadline = channel.eventLoop()
                .schedule(this::requireLogIn, node.settings().stallTimeout().toNanos(), NANOSECONDS);
        var unused = channel.closeFuture().addListener(closed -> {
            deadline.cancel(false);
            node.connections().remove(this);
            node.shared().schema().remove(announcer);
            lanes.abandon();
            share.close();
        });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (finishing || handshake.isRefused() || !channel.isOpen()) {
            return;
        } else if (message instanceof FrameDecoder.Bad bad) {
            outbox.add(bad.answer());
            finishing = bad.fatal();
            return;
        }
        Frame frame = (Frame) message;
        if (handshake.isReady() && (frame.opcode().isStatement() || frame.opcode() == Opcode.REGISTER)) {
            enqueue(frame);
        } else {
            setUp(frame);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        outbox.flush();
    }

    /** The first event of a pause in writing comes even if a long answer is making headway. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (!(event instanceof IdleStateEvent idle)) {
            return;
        } else if (idle.state() == IdleState.WRITER_IDLE && !idle.isFirst() && outbox.isWriting()) {
            cutOff("it does not read its answers");
        } else if (idle.state() == IdleState.READER_IDLE && channel.config().isAutoRead() && isInsideFrame()) {
            cutOff("it stopped in the middle of a frame");
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Throwable cause = failure.getCause() instanceof SSLException tls ? tls : failure;
        if (cause instanceof NotSslRecordException) { // Its message may quote the client's bytes.
            cutOff("it does not use TLS");
        } else if (cause instanceof SSLException) {
            cutOff("TLS failed: " + cause.getMessage());
        } else if (cause instanceof IOException) { // The client has gone.
            close();
        } else {
            cutOff(trace(cause));
        }
    }

    private void enqueue(Frame frame) {
        int bytes = frame.memoryBytes();
        try {
            if (!share.hasRoomFor(bytes)) {
                throw share.refusal();
            }
            Exchange exchange = runner.begin(frame);
            share.add(bytes);
            lanes.add(bytes, ticket -> run(exchange, ticket));
        } catch (Refusal | VarveException e) {
            outbox.add(refusalOf(e).toFrame(frame.version(), frame.stream()));
        }
    }

    private ByteBuf run(Exchange exchange, Ticket ticket) {
        Frame frame = exchange.frame();
        ByteBuf answer = answer(exchange, () -> {
            ByteBuf body = frame.open(handshake.lz4());
            return frame.opcode() == Opcode.REGISTER
                    ? exchange.reply(register(body))
                    : runner.run(exchange, body, handshake.isGocql(), ticket);
        });
        exchange.finish();
        share.add(-frame.memoryBytes());
        return answer;
    }

    private Ready register(ByteBuf body) {
        if (Handshake.asksForSchemaEvents(body)) {
            node.shared().schema().add(announcer);
            if (!channel.isOpen()) { // Its closing may have come too early to remove it.
                node.shared().schema().remove(announcer);
            }
        }
        return new Ready();
    }

    /** From any thread. */
    private void announce(SchemaChange change) {
        outbox.add(new Reply(handshake.version(), Results.event(change)).toFrame(EVENT_STREAM, handshake.lz4()));
        outbox.flushSoon();
    }

    private void setUp(Frame frame) {
        Exchange exchange = Exchange.of(frame);
        boolean hadStarted = handshake.version() != 0;
        ByteBuf answer = answer(exchange, () -> exchange.reply(handshake.answer(frame, frame.open(handshake.lz4()))));
        if (handshake.isRefused()) {
            warn("is turned away: its user or password is wrong");
            Runnable refuse = () -> {
                outbox.add(answer);
                var unused = finish();
            };
            var unused = channel.eventLoop().schedule(refuse, REFUSAL_MILLIS, MILLISECONDS);
            return;
        }
        outbox.add(answer);
        if (!hadStarted && handshake.version() != 0) {
            settleVersion();
        } else {
            allowStatementsIfReady();
        }
    }

    private void allowStatementsIfReady() {
        if (handshake.isReady()) {
            decoder.allowStatementsOf(node.settings().maxFrameBytes());
        }
    }

    /** After the answer to STARTUP, which is in no segment. The old decoder hands on whatever has come behind it. */
    private void settleVersion() {
        String first = channel.pipeline().context(decoder).name();
        FrameDecoder old = decoder;
        decoder = new FrameDecoder(share, handshake.version());
        allowStatementsIfReady();
        channel.pipeline().addAfter(first, null, decoder);
        if (handshake.version() == Version.V5) {
            var outer = new Segments(handshake.lz4());
            segments = new SegmentDecoder(outer, share, this::hasRoom);
            channel.pipeline().addAfter(first, null, segments);
            outbox.wrapIn(outer);
        }
        channel.pipeline().remove(old);
    }

    private ByteBuf answer(Exchange exchange, Supplier<Reply> reply) {
        int stream = exchange.frame().stream();
        try {
            return reply.get().toFrame(stream, handshake.lz4());
        } catch (Postponed e) {
            exchange.note("Postponed, until the server has room for it");
            throw e;
        } catch (RuntimeException | Error e) { // Whatever happens, the client gets an answer.
            Refusal refusal = refusalOf(e);
            exchange.note("Refused: " + refusal.getMessage());
            return exchange.reply(refusal.error()).toFrame(stream, false);
        }
    }

    private Refusal refusalOf(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            return refusal;
        } else if (failure instanceof CqlException refused) {
            return Refusal.of(refused);
        }
        boolean foreseen = failure instanceof VarveException;
        warn("sent a request that failed: " + (foreseen ? failure.getMessage() : trace(failure)));
        return Refusal.server(foreseen ? String.valueOf(failure.getMessage()) : failure.toString());
    }

    /** Runs on the event loop whenever requests have come or answers have gone. */
    private void regulate() {
        boolean paused = segments != null && segments.isPaused();
        channel.config().setAutoRead(hasRoom() && !paused);
        if (paused && hasRoom() && !resumeDue) {
            resumeDue = true;
            channel.eventLoop().execute(this::resumeSegments);
        }
        lanes.advance();
        if (finishing && lanes.isIdle() && outbox.unsentBytes() == 0) {
            close();
        }
    }

    private boolean hasRoom() {
        return !finishing && !lanes.isFull() && !outbox.isFull();
    }

    private void resumeSegments() {
        resumeDue = false;
        ChannelHandlerContext context = channel.pipeline().context(SegmentDecoder.class);
        if (context != null && segments != null) { // Else the connection has closed.
            segments.channelRead(context, Unpooled.EMPTY_BUFFER);
            context.fireChannelReadComplete();
        }
    }

    private boolean isInsideFrame() {
        return decoder.isInsideFrame() || (segments != null && segments.isInsideSegment());
    }

    private void requireLogIn() {
        if (!handshake.isReady()) {
            cutOff("it did not log in in time");
        }
    }

    /** The channel may be closed already, as it is when TLS fails. */
    private void cutOff(String reason) {
        if (!wasCutOff) {
            wasCutOff = true;
            warn("is cut off: " + reason);
            close();
        }
    }

    private void close() {
        var unused = channel.close();
    }

    private void warn(String what) {
        node.warn(client + " " + what);
    }

    private static String trace(Throwable failure) {
        var text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().strip();
    }
}
