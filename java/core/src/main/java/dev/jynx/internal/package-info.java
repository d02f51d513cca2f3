/**
 * What every layer may use: the log, background threads and small pieces of messages.
 *
 * <p>The packages below this one are layers, in this order: {@code start}, {@code reflect}, {@code
 * wire}, {@code refs}, {@code crossing}, {@code views}, {@code types}, {@code convert}, {@code
 * upcall}, {@code extend}, {@code gc} and {@code embed}. Each uses only those before it, and the
 * API. None is exported, and any may change in any release.
 */
@NullMarked
package dev.jynx.internal;

import org.jspecify.annotations.NullMarked;
