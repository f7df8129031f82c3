package io.varve.cql.internal.expr;

import io.varve.cql.internal.type.CqlType;

/** A compiled expression and its type. */
public record Typed(CqlType type, Value value) {}
