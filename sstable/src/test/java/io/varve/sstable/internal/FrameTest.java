package io.varve.sstable.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.varve.core.internal.bytes.Bytes;
import io.varve.core.internal.system.Disk;
import io.varve.error.CorruptFileException;
import io.varve.testkit.SimulatedDisk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FrameTest {
    private static final Path PATH = Path.of("/frames");

    private final SimulatedDisk disk = new SimulatedDisk();
    private final Random random = new Random(1);
    private final FrameReader reader = new FrameReader();
    /** Where each frame starts, and then where the last one ends. */
    private final List<Long> positions = new ArrayList<>(List.of(0L));

    @ParameterizedTest
    @EnumSource
    void payloadsOfEverySizeComeBackWithSpareBytesAfterThem(Codec codec) {
        List<byte[]> payloads = new ArrayList<>();
        for (int length = 0; length < 1200; length++) {
            payloads.addAll(List.of(new byte[length], noise(length)));
        }
        for (int length : List.of(200_000, Frame.MAX_COMPRESSED_BYTES, Frame.MAX_COMPRESSED_BYTES + 1)) {
            payloads.add(new byte[length]);
        }
        write(codec, payloads);

        try (var file = new MappedFile(disk, PATH)) {
            for (int i = 0; i < payloads.size(); i++) {
                reader.read(file, positions.get(i), frameLength(i));
                int end = reader.offset() + reader.length();
                assertThat(Arrays.mismatch(Arrays.copyOfRange(reader.array(), reader.offset(), end), payloads.get(i)))
                        .isEqualTo(-1);
                assertThat(reader.array().length - end).isGreaterThanOrEqualTo(FrameReader.SPARE_BYTES);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterIncompressibleFramesOnlyEveryEighthIsTriedUntilOneGains(Codec codec) {
        write(
                codec,
                IntStream.range(0, 24)
                        .mapToObj(i -> i < 13 ? noise(1000) : new byte[1000])
                        .toList());

        // Frames 0 to 3 fail, and so does 11.
        assertThat(IntStream.range(0, 24).filter(i -> frameLength(i) < 1000)).containsExactly(19, 20, 21, 22, 23);
    }

    @Test
    void theHeaderCheckCoversTheZstdFlag() {
        byte[] header = new byte[Frame.HEADER_BYTES];
        Frame.putHeader(header, 0, 7, 10, 100 | Frame.ZSTD_FLAG);
        assertThat(Frame.length(header, 0, 7)).isEqualTo(Frame.HEADER_BYTES + 10);

        Bytes.putInt(header, 12, 100);
        assertThat(Frame.length(header, 0, 7)).isEqualTo(-1);
    }

    @Test
    void forgedZstdIsDamageOrHasTheStatedLengthAndLeavesItsDecoderUsable() {
        byte[] payload = new byte[8000];
        IntStream.range(0, payload.length).forEach(i -> payload[i] = (byte) random.nextInt(1 + i % 9));
        write(Codec.ZSTD, List.of(payload));
        byte[] intact = disk.readBytes(PATH);
        var decoders = new ZstdDecoders();
        int refused = 0;
        try (var original = new MappedFile(disk, PATH, decoders)) {
            Path forgedPath = Path.of("/forged");
            disk.create(forgedPath).close();
            for (int round = 0; round < 3000; round++) {
                byte[] forged = intact.clone();
                // Half the changes fall among the headers and tables at the start.
                int span = round % 2 == 0 ? 64 : forged.length - Frame.HEADER_BYTES;
                forged[Frame.HEADER_BYTES + random.nextInt(span)] = (byte) random.nextInt();
                Bytes.putInt(forged, 0, Bytes.crc32c(forged, 4, forged.length - 4));
                disk.writeBytes(forgedPath, forged);
                try (var file = new MappedFile(disk, forgedPath, decoders)) {
                    reader.read(file, 0, forged.length);
                    assertThat(reader.length()).isEqualTo(payload.length);
                } catch (CorruptFileException e) {
                    refused++;
                }
            }
            reader.read(original, 0, intact.length);
            assertThat(reader.array()).startsWith(payload);
        }
        assertThat(refused).isGreaterThan(500);
    }

    @Test
    void filesShareOneDecoderWhichGoesWithTheLastOfThem() {
        write(Codec.ZSTD, List.of(new byte[1000]));
        var decoders = new ZstdDecoders();
        ZstdDecoder shared = decoders.take(PATH);
        try (var first = new MappedFile(disk, PATH, decoders)) {
            decoders.giveBack(shared);
            try (var second = new MappedFile(disk, PATH, decoders)) {
                reader.read(first, 0, frameLength(0));
                reader.read(second, 0, frameLength(0));
            }
            assertThat(decoders.take(PATH)).isSameAs(shared);
            decoders.giveBack(shared);
        }
        ZstdDecoder next = decoders.take(PATH);
        assertThat(next).isNotSameAs(shared);
        decoders.giveBack(next);
    }

    private void write(Codec codec, List<byte[]> payloads) {
        try (Compressor compressor = codec.newCompressor();
                Disk.Output file = disk.create(PATH)) {
            var output = new TableOutput(file, compressor, new SpareBuffer());
            for (byte[] payload : payloads) {
                output.writeFrame(payload, payload.length);
                positions.add(output.position());
            }
            output.sync();
        }
    }

    private long frameLength(int frame) {
        return positions.get(frame + 1) - positions.get(frame);
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
