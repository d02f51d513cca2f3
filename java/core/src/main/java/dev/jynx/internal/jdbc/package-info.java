/** Reads and binds rows in batches for {@code jynx.dbapi}, so that a batch is one crossing. */
@NullMarked
package dev.jynx.internal.jdbc;

import org.jspecify.annotations.NullMarked;
