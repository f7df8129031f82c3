/**
 * Moves a table's rows out to files and in from them, for the command line alone. Values are in their serialized form,
 * and go with their expiry and write times, which no statement can give for each cell.
 */
package io.varve.cql.internal.transfer;
