package org.apache.kafka.streams.state.internals;

class TransactionalSessionContractTest extends SessionContractTest {
    @Override
    boolean transactional() {
        return true;
    }
}
