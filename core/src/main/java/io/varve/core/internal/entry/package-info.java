/**
 * The data model below the types: one sorted map of {@link Entry entries}, the cursor that every source offers, and the
 * merge of many sources into one.
 *
 * <ol>
 *   <li>Entries are in the unsigned order of their {@link Keys keys}, and at one key a boundary comes before the cell.
 *   <li>A range deletion is a pair of boundaries, within one row or around whole rows. No stream starts or ends inside one.
 *   <li>{@link Reconciliation} alone says which of two writes wins, and reads neither the clock nor the order of arrival.
 *   <li>An entry is borrowed until its cursor moves. Only a merge's entry is sure to have its value on the heap.
 * </ol>
 */
package io.varve.core.internal.entry;
