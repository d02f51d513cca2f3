package dev.jynx.spark.internal;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Teaches a running session Jynx's operator, so that a job needs no setting for it. */
public final class Planning extends SparkStrategy {
  private static final Planning STRATEGY = new Planning();
  private static final BatchingRule RULE = new BatchingRule();

  private Planning() {}

  /** Adds the rule and the strategy to the session, once. */
  public static synchronized SparkSession install(org.apache.spark.sql.SparkSession spark) {
    if (!(spark instanceof SparkSession session)) {
      throw new IllegalArgumentException("Jynx needs a classic SparkSession, not Spark Connect.");
    }
    ExperimentalMethods methods = session.experimental();
    methods.extraStrategies_$eq(with(methods.extraStrategies(), STRATEGY));
    methods.extraOptimizations_$eq(with(methods.extraOptimizations(), RULE));
    return session;
  }

  private static <T> Seq<T> with(Seq<T> known, T item) {
    List<T> all = new ArrayList<>(Scala.list(known));
    if (!all.contains(item)) {
      all.add(item);
    }
    return Scala.seq(all);
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Scala.seq(
        plan instanceof PythonPlan python
            ? List.of(
                new JynxExec(
                    python.operation, python.input, python.output(), planLater(python.child)))
            : List.<SparkPlan>of());
  }
}
