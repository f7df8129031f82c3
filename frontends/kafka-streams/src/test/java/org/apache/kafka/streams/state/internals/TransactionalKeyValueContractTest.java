package org.apache.kafka.streams.state.internals;

class TransactionalKeyValueContractTest extends KeyValueContractTest {
    @Override
    boolean transactional() {
        return true;
    }
}
