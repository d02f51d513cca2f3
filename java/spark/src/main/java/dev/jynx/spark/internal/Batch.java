package dev.jynx.spark.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.*;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.Metadata;
import scala.Option;

/** The calls that are taken out of one operator, to be made beneath it. */
final class Batch {
  private final int rows;
  private final List<PythonCall> calls = new ArrayList<>();
  private final List<Attribute> results = new ArrayList<>();

  Batch(int rows) {
    this.rows = rows;
  }

  static boolean canTake(Expression expression) {
    return expression instanceof PythonCall
        || unconditional(expression).stream().anyMatch(Batch::canTake);
  }

  /** Returns the expression with a column in place of each call that every row needs. */
  @SuppressWarnings("ReferenceEquality") // An equal child may stand in a conditional place.
  Expression take(Expression expression) {
    if (expression instanceof PythonCall call) {
      return resultOf(call);
    }
    List<Expression> open = unconditional(expression);
    return expression.mapChildren(
        child -> open.stream().anyMatch(each -> each == child) ? take(child) : child);
  }

  /** A call that a condition guards stays where it is, and never sees the rows that fail it. */
  private static List<Expression> unconditional(Expression parent) {
    if (parent instanceof ConditionalExpression conditional) {
      return Scala.list(conditional.alwaysEvaluatedInputs());
    } else if (parent instanceof And || parent instanceof Or || parent instanceof In) {
      return List.of(parent.children().head());
    } else if (parent instanceof LambdaFunction || parent instanceof TryEval) {
      return List.of();
    }
    return Scala.list(parent.children());
  }

  private Attribute resultOf(PythonCall call) {
    for (int i = 0; i < calls.size(); i++) {
      if (calls.get(i).semanticEquals(call)) {
        return results.get(i);
      }
    }
    Attribute result = alias(call, call.name()).toAttribute();
    calls.add(call);
    results.add(result);
    return result;
  }

  boolean isEmpty() {
    return calls.isEmpty();
  }

  /** Returns a plan with the child's needed columns, and then the results. */
  LogicalPlan over(LogicalPlan child, AttributeSet needed) {
    List<Attribute> kept =
        Scala.list(child.output()).stream().filter(needed::contains).distinct().toList();
    List<NamedExpression> columns = new ArrayList<>(kept);
    List<CallBatches.Call> made = new ArrayList<>();
    for (PythonCall call : calls) {
      List<Integer> ordinals = new ArrayList<>();
      for (Expression argument : Scala.list(call.children())) {
        NamedExpression column =
            argument instanceof Attribute plain ? plain : alias(argument, "argument");
        if (!columns.contains(column)) {
          columns.add(column);
        }
        ordinals.add(columns.indexOf(column));
      }
      made.add(new CallBatches.Call(call.udf, List.copyOf(ordinals)));
    }
    List<Attribute> output = new ArrayList<>(kept);
    output.addAll(results);
    Project input = new Project(Scala.seq(columns), child);
    return new PythonPlan(
        new CallBatches(List.copyOf(made), rows), input.output(), Scala.seq(output), input);
  }

  private static Alias alias(Expression value, String name) {
    return new Alias(
        value,
        name,
        NamedExpression.newExprId(),
        Scala.seq(List.<String>of()),
        Option.<Metadata>empty(),
        Scala.seq(List.<String>of()));
  }
}
