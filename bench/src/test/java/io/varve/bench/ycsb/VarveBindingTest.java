package io.varve.bench.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import site.ycsb.ByteIterator;
import site.ycsb.DBException;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

class VarveBindingTest {
    @TempDir
    Path folder;

    @Test
    void threadsShareAStoreThatOutlivesThem() throws DBException {
        VarveBinding first = open();
        VarveBinding second = open();
        first.insert("t", "user1", StringByteIterator.getByteIteratorMap(Map.of("field0", "a", "field1", "b")));
        first.cleanup();
        second.update("t", "user1", StringByteIterator.getByteIteratorMap(Map.of("field1", "c")));
        second.cleanup();

        VarveBinding later = open();
        Map<String, ByteIterator> fields = new HashMap<>();
        assertThat(later.read("t", "user2", null, fields)).isEqualTo(Status.NOT_FOUND);
        assertThat(later.read("t", "user1", null, fields)).isEqualTo(Status.OK);
        assertThat(StringByteIterator.getStringMap(fields)).isEqualTo(Map.of("field0", "a", "field1", "c"));
        later.cleanup();
    }

    @Test
    void theFolderMustBeNamed() {
        assertThatThrownBy(new VarveBinding()::init)
                .isInstanceOf(DBException.class)
                .hasMessageContaining("varve.dir");
    }

    private VarveBinding open() throws DBException {
        var binding = new VarveBinding();
        binding.getProperties().setProperty("varve.dir", folder.toString());
        binding.init();
        return binding;
    }
}
