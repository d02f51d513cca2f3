package dev.jynx.script;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.script.ScriptContext;
import org.jspecify.annotations.Nullable;

/** What a scope's two sides last agreed on for each name, and what Java has changed since. */
@SuppressWarnings("ReferenceEquality") // A binding has changed if it is another object.
final class Variables {
  /** In place of a value, where Python may have any. */
  private static final Object UNKNOWN = new Object();

  private final Map<String, Variable> byName = new HashMap<>();

  /** Those that Java may see differently now. No other is looked at. */
  private List<Variable> doubtful = new ArrayList<>();

  private final Consumer<String> doubter = this::doubt;

  /** The context's scopes as it lists them, and a layer for each, the lowest first. */
  private List<Integer> scopes = List.of();

  private Layer[] layers = {};
  private boolean isOnDemand;

  private static final class Variable {
    final String name;
    @Nullable Object value = Layer.ABSENT;

    /** False for a Java collection that a script made, which must stay a Java object to it. */
    boolean isLinked;

    /** See {@link Layer#version}. */
    @Nullable Object version;

    boolean isPythons;
    boolean isDoubtful;

    Variable(String name) {
      this.name = name;
    }
  }

  /** One for Python to make. It comes up again until it is agreed. */
  record Change(Variable variable, @Nullable Object value) {
    String name() {
      return variable.name;
    }

    boolean isRemoval() {
      return value == Layer.ABSENT;
    }

    void agree(boolean isLinked) {
      variable.value = value;
      variable.isLinked = isLinked;
    }
  }

  List<Change> changesIn(ScriptContext context) {
    read(context);
    return doubtful.isEmpty() ? List.of() : examineDoubtful();
  }

  /** Takes note of what the context has now, and lets go of what it had. */
  void read(ScriptContext context) {
    List<Integer> listed = context.getScopes();
    if (listed != scopes && !scopes.equals(listed)) {
      scopes = List.copyOf(listed);
      layers = scopes.stream().sorted().map(Layer::new).toArray(Layer[]::new);
      List.copyOf(byName.keySet()).forEach(doubter);
    }
    boolean wasOnDemand = isOnDemand;
    isOnDemand = false;
    for (Layer layer : layers) {
      layer.read(context, doubter);
      isOnDemand |= layer.isOnDemand();
    }
    if (wasOnDemand || isOnDemand) {
      // No scan sees an unlisted name change.
      byName.keySet().forEach(doubter);
    }
  }

  /** Whether the context that was last read may have names that it does not list. */
  boolean isOnDemand() {
    return isOnDemand;
  }

  private List<Change> examineDoubtful() {
    List<Variable> examined = doubtful;
    doubtful = new ArrayList<>(examined.size());
    List<Change> changes = new ArrayList<>(examined.size());
    for (Variable variable : examined) {
      Object value = Layer.ABSENT;
      Object version = null;
      // A lower scope hides a higher one.
      for (int i = 0; i < layers.length && value == Layer.ABSENT; i++) {
        value = Scope.KEY.equals(variable.name) ? value : layers[i].get(variable.name);
        if (value != Layer.ABSENT) {
          boolean isPythons = variable.isPythons && value == variable.value;
          version = layers[i].version(variable.name, value, isPythons);
        }
      }
      variable.isDoubtful = value != variable.value || version != variable.version;
      if (variable.isDoubtful) {
        variable.version = version;
        variable.isPythons = false;
        variable.value = UNKNOWN;
        doubtful.add(variable);
        changes.add(new Change(variable, value));
      } else if (value == Layer.ABSENT) {
        byName.remove(variable.name);
      }
    }
    return changes;
  }

  private Variable doubt(String name) {
    Variable variable = byName.computeIfAbsent(name, Variable::new);
    if (!variable.isDoubtful) {
      variable.isDoubtful = true;
      doubtful.add(variable);
    }
    return variable;
  }

  /** Python has bound it. Java may put the old value back, which no layer would notice. */
  void assigned(String name, @Nullable Object value, @Nullable Object version) {
    Variable variable = doubt(name);
    variable.version = version;
    variable.isPythons = true;
    new Change(variable, value).agree(false);
  }

  void deleted(String name) {
    assigned(name, Layer.ABSENT, null);
  }

  /** Its link has ended, so unless it was bound to something else, it must cross again. */
  void bindAgain(String name) {
    Variable variable = doubt(name);
    if (variable.isLinked) {
      variable.value = UNKNOWN;
    }
  }
}
