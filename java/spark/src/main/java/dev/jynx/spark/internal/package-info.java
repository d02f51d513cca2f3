/** No API. Classes here are public because Spark copies plans by reflection. */
@NullMarked
package dev.jynx.spark.internal;

import org.jspecify.annotations.NullMarked;
