package dev.jynx.spark.internal;

import dev.jynx.Py;
import dev.jynx.PyObject;
import java.io.Serial;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * A call of a Python function in a query. It can evaluate itself wherever Spark puts it, one row at
 * a time. {@link BatchingRule} takes it out of the places where rows can cross in batches.
 */
@SuppressWarnings("serial") // Scala's sequences are serialisable, but their interface is not.
public final class PythonCall extends Expression
    implements CodegenFallback, UserDefinedExpression, Serializable {
  @Serial private static final long serialVersionUID = 1L;

  final Udf udf;
  private final Seq<Expression> arguments;
  private transient @Nullable Evaluator evaluator;

  /** The parameters are those of {@link #productElement}, as in a case class. */
  public PythonCall(Udf udf, Seq<Expression> arguments) {
    this.udf = udf;
    this.arguments = arguments;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    Evaluator current = evaluator;
    if (current == null || !current.function.isOfThisTask()) {
      current = new Evaluator(udf, Scala.list(arguments));
      evaluator = current;
    }
    return current.eval(row);
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public TypeCheckResult checkInputDataTypes() {
    return Scala.list(arguments).stream()
        .flatMap(argument -> SparkTypes.argumentProblem(argument.dataType()).stream())
        .findFirst()
        .<TypeCheckResult>map(TypeCheckResult.TypeCheckFailure::new)
        .orElseGet(super::checkInputDataTypes);
  }

  @Override
  public DataType dataType() {
    return udf.resultType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public boolean deterministic() {
    return udf.deterministic() && super.deterministic();
  }

  @Override
  public String name() {
    return udf.name();
  }

  @Override
  public String prettyName() {
    return udf.name();
  }

  @Override
  public String toString() {
    return arguments.mkString(udf.name() + "(", ", ", ")");
  }

  @Override
  public Seq<Expression> children() {
    return arguments;
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new PythonCall(udf, children);
  }

  @Override
  public int productArity() {
    return 2;
  }

  @Override
  public Object productElement(int index) {
    return List.of(udf, arguments).get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof PythonCall;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PythonCall that
        && udf.equals(that.udf)
        && arguments.equals(that.arguments);
  }

  @Override
  public int hashCode() {
    return Objects.hash(udf, arguments);
  }

  private static final class Evaluator {
    final TaskFunction function;
    private final List<Expression> expressions;
    private final List<Arguments> arguments;
    private final Results results;

    Evaluator(Udf udf, List<Expression> expressions) {
      this.expressions = expressions;
      function = udf.open();
      arguments = expressions.stream().map(each -> new Arguments(each.dataType())).toList();
      results = Results.of(udf.resultType());
    }

    @Nullable Object eval(InternalRow row) {
      function.stopIfKilled();
      try {
        @Nullable Object[] values = new Object[expressions.size()];
        for (int i = 0; i < values.length; i++) {
          Expression expression = expressions.get(i);
          Object value = arguments.get(i).convert(expression.eval(row));
          values[i] = SparkTypes.isNested(expression.dataType()) ? Py.copy(value) : value;
        }
        try (PyObject result = function.callable.call(values)) {
          return results.read(result);
        }
      } catch (RuntimeException e) {
        throw function.explain(e);
      }
    }
  }
}
