package dev.jynx.spark.internal;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;

/** What a {@link PythonPlan} does with each partition. Equal operations give equal rows. */
public interface Operation extends Serializable {
  /** Takes and gives {@code UnsafeRow}s, each of which is valid until the next is asked for. */
  Iterator<InternalRow> apply(Iterator<InternalRow> rows, StructType input, StructType output);

  /** Whether each row gives one row, in the same order. */
  boolean keepsRows();
}
