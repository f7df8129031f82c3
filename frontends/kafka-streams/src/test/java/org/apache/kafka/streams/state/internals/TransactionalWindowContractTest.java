package org.apache.kafka.streams.state.internals;

class TransactionalWindowContractTest extends WindowContractTest {
    @Override
    boolean transactional() {
        return true;
    }
}
