/**
 * Varve under Kafka Streams: {@link io.varve.kafka.VarveStores} for an application's state stores, and
 * {@link io.varve.kafka.WideTable} for a wide-column table across machines.
 */
@NullMarked
package io.varve.kafka;

import org.jspecify.annotations.NullMarked;
