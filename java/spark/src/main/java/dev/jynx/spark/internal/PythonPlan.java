package dev.jynx.spark.internal;

import java.util.List;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The logical operator that passes some of its child's columns through an {@link Operation}. */
public final class PythonPlan extends LogicalPlan implements MultiInstanceRelation {
  final Operation operation;
  final Seq<Attribute> input;
  final LogicalPlan child;
  private final Seq<Attribute> output;

  /** The parameters are those of {@link #productElement}, as in a case class. */
  public PythonPlan(
      Operation operation, Seq<Attribute> input, Seq<Attribute> output, LogicalPlan child) {
    this.operation = operation;
    this.input = input;
    this.output = output;
    this.child = child;
  }

  /** Lets the analyser tell the two sides of a self-join apart. */
  @Override
  public LogicalPlan newInstance() {
    List<Attribute> renewed = Scala.list(output).stream().map(Attribute::newInstance).toList();
    return new PythonPlan(operation, input, Scala.seq(renewed), child);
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
  public Seq<LogicalPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new PythonPlan(operation, input, output, children.head());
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
    return other instanceof PythonPlan;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PythonPlan that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }
}
