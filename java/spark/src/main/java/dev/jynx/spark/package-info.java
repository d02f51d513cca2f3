/** Runs Python inside Spark's executors. Start with {@link dev.jynx.spark.JynxSpark}. */
@NullMarked
package dev.jynx.spark;

import org.jspecify.annotations.NullMarked;
