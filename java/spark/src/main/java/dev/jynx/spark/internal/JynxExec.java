package dev.jynx.spark.internal;

import java.io.Serial;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** The physical operator of a {@link PythonPlan}. */
@SuppressWarnings("serial") // Scala's sequences are serialisable, but their interface is not.
public final class JynxExec extends SparkPlan {
  @Serial private static final long serialVersionUID = 1L;

  private final Operation operation;
  private final Seq<Attribute> input;
  private final Seq<Attribute> output;
  private final SparkPlan child;

  /** The parameters are those of {@link #productElement}, as in a case class. */
  public JynxExec(
      Operation operation, Seq<Attribute> input, Seq<Attribute> output, SparkPlan child) {
    this.operation = operation;
    this.input = input;
    this.output = output;
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    var partitions = new Partitions(operation, input, child.output(), schema());
    return child
        .execute()
        .mapPartitionsWithEvaluator(partitions, ClassTag.apply(InternalRow.class));
  }

  private record Partitions(
      Operation operation, Seq<Attribute> input, Seq<Attribute> given, StructType output)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (index, inputs) ->
          operation.apply(select(inputs.head()), DataTypeUtils.fromAttributes(input), output);
    }

    private Iterator<InternalRow> select(Iterator<InternalRow> rows) {
      boolean isSame = input.corresponds(given, Attribute::semanticEquals);
      UnsafeProjection projection =
          UnsafeProjection.create(Scala.<Expression>seq(Scala.list(input)), given);
      return rows.map(row -> isSame && row instanceof UnsafeRow ? row : projection.apply(row));
    }
  }

  @Override
  public Partitioning outputPartitioning() {
    Partitioning given = child.outputPartitioning();
    boolean isLost = given instanceof Expression byColumns && !survives(byColumns);
    return isLost ? new UnknownPartitioning(given.numPartitions()) : given;
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(
        Scala.list(child.outputOrdering()).stream().takeWhile(this::survives).toList());
  }

  private boolean survives(Expression property) {
    return operation.keepsRows() && property.references().subsetOf(outputSet());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet().filter(each -> !child.outputSet().contains(each));
  }

  @Override
  public Seq<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new JynxExec(operation, input, output, children.head());
  }

  private List<Object> parts() {
    return List.of(operation, input, output, child);
  }

  @Override
  public int productArity() {
    return parts().size();
  }

  @Override
  public Object productElement(int index) {
    return parts().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof JynxExec;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof JynxExec that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }
}
