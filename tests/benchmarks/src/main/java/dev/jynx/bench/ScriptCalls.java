package dev.jynx.bench;

import static dev.jynx.bench.ScriptNamespace.unchecked;

import dev.jynx.Py;
import java.util.List;
import javax.script.CompiledScript;
import javax.script.Invocable;
import javax.script.ScriptEngine;

/** The rows of the table of interfaces, through JSR-223. A script's arguments are bindings. */
final class ScriptCalls extends JynxCalls {
  private static final List<String> PARAMETERS = List.of("a", "b");

  private final ScriptNamespace globals = new ScriptNamespace("jynx");
  private final ScriptEngine engine = globals.engine;
  private final Invocable invocable = (Invocable) engine;
  private final Function noop;
  private final Function add;
  private final Function upper;
  private final Function scale;
  private final Function bump;
  private final Function total;
  private final Function floats;

  ScriptCalls(Via via) {
    globals.exec(PRELUDE);
    Object counter = engine.get("counter");
    noop = choose(via, "noop()", invoker("noop"));
    add = choose(via, "add(a, b)", invoker("add"));
    upper = choose(via, "upper(a)", invoker("upper"));
    scale = choose(via, "scale(a, by=b)", byKeyword(invoker("scale")));
    bump =
        choose(
            via,
            "counter.bump(a)",
            arguments -> unchecked(() -> invocable.invokeMethod(counter, "bump", arguments)));
    total = choose(via, "total(a)", invoker("total"));
    floats = choose(via, "floats()", invoker("floats"));
  }

  private Function invoker(String name) {
    return arguments -> unchecked(() -> invocable.invokeFunction(name, arguments));
  }

  private static Function byKeyword(Function scale) {
    return arguments -> scale.call(arguments[0], Py.kw("by", arguments[1]));
  }

  private Function choose(Via via, String source, Function invoker) {
    if (via == Via.INVOCABLE) {
      return invoker;
    }
    CompiledScript script = globals.compile(source);
    return arguments -> {
      for (int i = 0; i < arguments.length; i++) {
        engine.put(PARAMETERS.get(i), arguments[i]);
      }
      return unchecked(() -> via == Via.EVAL ? engine.eval(source) : script.eval());
    };
  }

  @Override
  public void noop() {
    noop.call();
  }

  @Override
  public long add(long a, long b) {
    return (Long) add.call(a, b);
  }

  @Override
  public String upper(String text) {
    return (String) upper.call(text);
  }

  @Override
  public double scale(double x, double by) {
    return (Double) scale.call(x, by);
  }

  @Override
  public long bump(long by) {
    return (Long) bump.call(by);
  }

  @Override
  public double total(List<Double> numbers) {
    return (Double) total.call(numbers);
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements((List<?>) floats.call());
  }
}
