package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.RecordClass;
import dev.jynx.internal.wire.Part;
import dev.jynx.internal.wire.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds Java objects from the parts that the core read by a {@link Plan}.
 *
 * <p>The whole reply is taken first, so that a mismatch cannot keep write-back from happening.
 */
final class Assembler {
  private final List<@Nullable Object> parts = new ArrayList<>();
  private int position;

  /** Any part but a value. */
  private record Sign(int part, int count) {}

  Assembler(Decoder reply) {
    for (int part; (part = reply.getByte()) != Part.END; ) {
      parts.add(
          part == Part.VALUE
              ? reply.read()
              : new Sign(part, part == Part.GROUP ? reply.getInt() : 0));
    }
  }

  /** The value for the plan's root, or {@link TypeCodec#NO_MATCH}. */
  Object whole(Target root) {
    Object first = parts.get(0);
    boolean isRead = first instanceof Sign || (root.step() == Step.NAME && first instanceof String);
    return isRead ? Objects.requireNonNull(build(root)) : TypeCodec.NO_MATCH;
  }

  /** A list of values for the plan's root. */
  List<@Nullable Object> results(Target root, Namespace namespace) {
    for (int i = 1; root.raw == PyObject.class && i < parts.size(); i++) {
      if (!(parts.get(i) instanceof PyObject)) {
        parts.set(i, API.value(namespace, parts.get(i)));
      }
    }
    return items(root, ((Sign) Objects.requireNonNull(parts.get(position++))).count());
  }

  private @Nullable Object build(Target node) {
    if (!(parts.get(position) instanceof Sign sign)) {
      return node.convert(parts.get(position++));
    } else if (node instanceof OptionalTarget optional) {
      return optional.wrap(build(optional.content));
    } else if (sign.part() == Part.CYCLE) {
      throw new ConversionException(
          "The value holds itself, so no " + node.type.getTypeName() + " can be made of it.");
    } else if (sign.part() == Part.TOO_DEEP) {
      throw ConversionErrors.tooDeep();
    }
    position++;
    return switch (node.step()) {
      case Step.FIELDS -> record(node);
      case Step.PAIRS -> map(node.parts(), sign.count());
      default -> ((ItemsTarget) node).holding(items(node.parts().get(0), sign.count()));
    };
  }

  private List<@Nullable Object> items(Target item, int count) {
    List<@Nullable Object> items = new ArrayList<>(count);
    try {
      while (items.size() < count) {
        items.add(build(item));
      }
    } catch (ConversionException e) {
      throw ConversionErrors.at(items.size(), e);
    }
    return items;
  }

  private Object map(List<Target> pair, int count) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      Object key = parts.get(position) instanceof Sign ? i : parts.get(position);
      try {
        map.put(build(pair.get(0)), build(pair.get(1)));
      } catch (ConversionException e) {
        throw ConversionErrors.at(key, e);
      }
    }
    return ConversionErrors.requireAll(map, map.size(), count);
  }

  private Object record(Target node) {
    RecordClass type = RecordClass.of(node.raw);
    List<Target> components = node.parts();
    @Nullable Object[] values = new Object[components.size()];
    for (int i = 0; i < values.length; i++) {
      Target part = components.get(i);
      int found = parts.get(position) instanceof Sign sign ? sign.part() : Part.VALUE;
      try {
        if (found == Part.NO_KEY && part instanceof OptionalTarget optional) {
          position++;
          values[i] = optional.wrap(null);
        } else if (found == Part.NO_KEY || found == Part.NO_ATTRIBUTE) {
          throw new ConversionException(
              "%s needs the %s %s, which is missing."
                  .formatted(
                      node.raw.getSimpleName(),
                      found == Part.NO_KEY ? "key" : "attribute",
                      type.components.get(i).names()));
        } else {
          values[i] = build(part);
        }
      } catch (ConversionException e) {
        throw API.inside(e, "." + type.components.get(i).name());
      }
    }
    return type.make(values);
  }
}
