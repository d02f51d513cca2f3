package dev.jynx.spark.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.*;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.*;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Moves calls out of projections, filters and aggregates, into an operator that makes them in
 * batches. It runs after Spark's own rules, so it must keep their pruning of columns and rows.
 */
final class BatchingRule extends Rule<LogicalPlan> {
  private static final String BATCH_ROWS = "spark.jynx.batchRows";

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!mentions(plan, PythonCall.class::isInstance)) {
      return plan;
    }
    int rows = batchRows();
    // A correlated subquery comes here again as a join. A stream must not wait for more rows.
    boolean mustStay =
        rows == 1
            || (plan instanceof Subquery subquery && subquery.correlated())
            || plan.isStreaming()
            || mentions(plan, BatchingRule::dependsOnReadPosition);
    return mustStay ? plan : rewrite(plan, plan.outputSet(), rows);
  }

  private int batchRows() {
    String text = conf().getConfString(BATCH_ROWS, "4096").strip();
    if (!text.matches("[1-9][0-9]{0,8}")) {
      throw new IllegalArgumentException(BATCH_ROWS + " must be a positive number, not " + text);
    }
    return Integer.parseInt(text);
  }

  private static boolean dependsOnReadPosition(Expression expression) {
    return expression instanceof InputFileName
        || expression instanceof InputFileBlockStart
        || expression instanceof InputFileBlockLength;
  }

  private static boolean mentions(LogicalPlan plan, Predicate<Expression> test) {
    return plan.exists(node -> node.expressions().exists(each -> each.exists(test::test)));
  }

  /** The result has at least the needed columns of the plan. */
  private static LogicalPlan rewrite(LogicalPlan plan, AttributeSet needed, int rows) {
    if (plan instanceof Filter filter) {
      return filter(filter, needed, rows);
    } else if (plan instanceof LocalLimit limit && limit.child() instanceof Project few) {
      // Only the rows within the limit may be evaluated, and Spark's top-k plan needs this shape.
      return limit.mapChildren(project -> rewriteChildren(few, rows));
    } else if (!(plan instanceof Project || plan instanceof Aggregate)) {
      return rewriteChildren(plan, rows);
    }
    Batch batch = new Batch(rows);
    LogicalPlan upper =
        plan.mapExpressions(
            each -> plan instanceof Project ? batch.take(each) : takeAggregated(each, batch));
    return batch.isEmpty()
        ? rewriteChildren(plan, rows)
        : upper.mapChildren(child -> rewriteChildren(batch.over(child, upper.references()), rows));
  }

  private static LogicalPlan rewriteChildren(LogicalPlan plan, int rows) {
    boolean prunes = plan instanceof Project || plan instanceof Aggregate;
    return plan.mapChildren(
        child -> rewrite(child, prunes ? plan.references() : child.outputSet(), rows));
  }

  /** Only the arguments of an aggregate function are evaluated for each of the child's rows. */
  private static Expression takeAggregated(Expression expression, Batch batch) {
    if (expression instanceof AggregateExpression aggregate) {
      return aggregate.filter().isEmpty() ? batch.take(aggregate) : aggregate;
    }
    return expression.mapChildren(child -> takeAggregated(child, batch));
  }

  /** Makes a filter of each condition that has a call, so that Python sees only the rows left. */
  private static LogicalPlan filter(Filter filter, AttributeSet needed, int rows) {
    List<Expression> conditions = new ArrayList<>();
    addConditions(filter.condition(), conditions);
    if (conditions.stream().noneMatch(Batch::canTake)) {
      return rewriteChildren(filter, rows);
    }
    if (filter.condition().deterministic()) {
      // The scan can use Spark's own conditions only if they are right above it.
      conditions.sort(
          Comparator.comparing(each -> (Boolean) each.exists(PythonCall.class::isInstance)));
    }
    int first = (int) conditions.stream().takeWhile(each -> !Batch.canTake(each)).count();
    LogicalPlan plan =
        conditions.stream()
            .limit(first)
            .reduce(And::new)
            .<LogicalPlan>map(plain -> new Filter(plain, filter.child()))
            .orElse(filter.child());
    for (int i = first; i < conditions.size(); i++) {
      Batch batch = new Batch(rows);
      Expression condition = batch.take(conditions.get(i));
      AttributeSet kept = needed.$plus$plus(condition.references());
      for (Expression later : conditions.subList(i + 1, conditions.size())) {
        kept = kept.$plus$plus(later.references());
      }
      plan = new Filter(condition, batch.isEmpty() ? plan : batch.over(plan, kept));
    }
    List<Attribute> output = Scala.list(filter.output()).stream().filter(needed::contains).toList();
    return rewriteChildren(new Project(Scala.seq(output), plan), rows);
  }

  private static void addConditions(Expression condition, List<Expression> all) {
    if (condition instanceof And both) {
      addConditions(both.left(), all);
      addConditions(both.right(), all);
    } else {
      all.add(condition);
    }
  }
}
