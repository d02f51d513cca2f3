package dev.jynx.script;

import java.lang.ref.WeakReference;
import java.util.function.Function;
import javax.script.Bindings;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/** Answers a script that uses a name which is not among its globals. */
@SuppressWarnings("ReferenceEquality") // ABSENT is one object.
final class UnlistedNames implements Function<String, @Nullable Object> {
  /** Weak, because Python holds this, and the bindings hold the globals. */
  private final WeakReference<Bindings> own;

  private final Streams streams;

  UnlistedNames(Bindings own, Streams streams) {
    this.own = new WeakReference<>(own);
    this.streams = streams;
  }

  /** Gives {@link Scope#MISSING} if no scope has the name. */
  @Override
  public @Nullable Object apply(String name) {
    Object value = find(own.get(), name);
    ScriptContext context = streams.context();
    if (context != null) {
      for (int scope : context.getScopes().stream().sorted().toList()) {
        if (value == Layer.ABSENT && scope != ScriptContext.ENGINE_SCOPE) {
          value = find(context.getBindings(scope), name);
        }
      }
    }
    return value == Layer.ABSENT ? Scope.MISSING : value;
  }

  private static @Nullable Object find(@Nullable Bindings bindings, String name) {
    return bindings != null && Layer.isOnDemand(bindings)
        ? Layer.ask(bindings, name)
        : Layer.ABSENT;
  }
}
