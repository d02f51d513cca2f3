package dev.jynx.bench;

import dev.jynx.PyObject;
import dev.jynx.Python;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** A small call, while Python has a mirror of a Java collection of {@code count} elements. */
enum MirrorWork implements SoloWork {
  NO_MIRROR,
  KEPT_CONFIG,
  KEPT_LIST,
  KEPT_ROWS,
  KEPT_MAP_EDITED,
  LINKED_CONFIG,
  LINKED_ROWS;

  @Override
  public DoubleSupplier prepare(Python py, int count) {
    Object data = data(count);
    py.exec("def keep(value): global data; data = value");
    if (this == LINKED_CONFIG || this == LINKED_ROWS) {
      py.set("data", data);
    } else if (this != NO_MIRROR) {
      py.get("keep").call(data);
    }
    py.exec("def same(x): return x\ndef edit(x): data['key0'] += 1; return x");
    PyObject function = py.get(this == KEPT_MAP_EDITED ? "edit" : "same");
    return () -> {
      try {
        return function.call(LAST).asDouble();
      } finally {
        // The link would end with the original.
        Reference.reachabilityFence(data);
      }
    };
  }

  private Object data(int count) {
    IntStream numbers = IntStream.range(0, count);
    return switch (this) {
      case NO_MIRROR, KEPT_LIST -> new ArrayList<>(numbers.boxed().toList());
      case KEPT_ROWS, LINKED_ROWS -> new ArrayList<>(numbers.mapToObj(MirrorWork::row).toList());
      case KEPT_CONFIG, LINKED_CONFIG, KEPT_MAP_EDITED -> {
        Map<String, Object> map = new HashMap<>();
        numbers.forEach(number -> map.put("key" + number, number));
        map.put("key1", new ArrayList<>(List.of("a", "b", "c")));
        yield map;
      }
    };
  }

  private static Map<String, Object> row(int id) {
    return new HashMap<>(Map.of("id", id, "name", "row" + id, "price", id / 4.0));
  }
}
