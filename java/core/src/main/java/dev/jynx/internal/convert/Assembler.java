package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Components;
import dev.jynx.internal.wire.Part;
import dev.jynx.internal.wire.Step;
import dev.jynx.spi.DataClass;
import java.util.ArrayList;
import java.util.Arrays;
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
    return isRead ? Objects.requireNonNull(fill(new Group(null, root, 1))[0]) : TypeCodec.NO_MATCH;
  }

  /** A list of values for the plan's root. */
  List<@Nullable Object> results(Target root, Namespace namespace) {
    for (int i = 1; root.raw == PyObject.class && i < parts.size(); i++) {
      if (!(parts.get(i) instanceof PyObject)) {
        parts.set(i, API.value(namespace, parts.get(i)));
      }
    }
    int count = ((Sign) Objects.requireNonNull(parts.get(position++))).count();
    Group all = new Group(null, root, count);
    all.isNumbered = true;
    return new ArrayList<>(Arrays.asList(fill(all)));
  }

  /** It does not recurse, because a thread may have little stack left for deep data. */
  private @Nullable Object[] fill(Group outermost) {
    Group group = outermost;
    try {
      while (true) {
        if (group.done < group.values.length) {
          group = take(group, parts.get(position++));
        } else if (group.outer == null) {
          return group.values;
        } else {
          Group full = group;
          group = group.outer;
          group.add(full.make());
        }
      }
    } catch (ConversionException e) {
      ConversionException placed = e;
      for (Group each = group; each != null; each = each.outer) {
        placed = each.locate(placed);
      }
      throw placed;
    }
  }

  /** Returns the group that the next part belongs to. */
  private static Group take(Group group, @Nullable Object part) {
    Target target = group.next();
    if (group.step == Step.PAIRS && group.done % 2 == 0) {
      group.key = part instanceof Sign ? group.done / 2 : part;
    }
    if (!(part instanceof Sign sign)) {
      group.add(target.convert(part));
    } else if (sign.part() == Part.GROUP) {
      return new Group(group, target, sign.count());
    } else if (sign.part() == Part.CYCLE) {
      throw new ConversionException(
          "The value holds itself, so no "
              + contentOf(target).type.getTypeName()
              + " can be made of it.");
    } else if (sign.part() == Part.TOO_DEEP) {
      throw ConversionErrors.tooDeep();
    } else {
      group.addMissing(sign.part() == Part.NO_KEY);
    }
    return group;
  }

  private static Target contentOf(Target target) {
    return target instanceof OptionalTarget optional ? contentOf(optional.content) : target;
  }

  /** A collection, a map or a record that is being filled. The outermost only holds results. */
  private static final class Group {
    final @Nullable Group outer;
    final int step;
    final @Nullable Object[] values;
    int done;
    int absent;
    boolean isNumbered;
    @Nullable Object key;

    private final Target declared;
    private final Target node;
    private final List<Target> parts;

    Group(@Nullable Group outer, Target declared, int count) {
      this.outer = outer;
      this.declared = declared;
      node = contentOf(declared);
      step = outer == null ? Step.ITEMS : node.step();
      parts = outer == null ? List.of(declared) : node.parts();
      values = new Object[step == Step.PAIRS ? 2 * count : count];
      isNumbered = outer != null;
    }

    Target next() {
      return parts.get(step == Step.FIELDS ? done : step == Step.PAIRS ? done % 2 : 0);
    }

    void add(@Nullable Object value) {
      values[done++] = value;
    }

    private Components.Component component(int at) {
      return Components.of(node.raw).given.get(at);
    }

    void addMissing(boolean isKey) {
      if (component(done).property().need() == DataClass.Need.OPTIONAL) {
        absent++;
        add(DataClass.ABSENT);
      } else if (isKey && next() instanceof OptionalTarget optional) {
        add(optional.wrap(null));
      } else {
        throw new ConversionException(
            "%s needs the %s %s, which is missing."
                .formatted(
                    node.raw.getSimpleName(),
                    isKey ? "key" : "attribute",
                    component(done).names()));
      }
    }

    ConversionException locate(ConversionException e) {
      return switch (step) {
        case Step.FIELDS -> API.inside(e, "." + component(done).property().name());
        case Step.PAIRS -> ConversionErrors.at(key, e);
        default -> isNumbered ? ConversionErrors.at(done, e) : e;
      };
    }

    Object make() {
      return wrapped(
          declared,
          switch (step) {
            case Step.FIELDS -> record();
            case Step.PAIRS -> map();
            default -> ((ItemsTarget) node).holding(new ArrayList<>(Arrays.asList(values)));
          });
    }

    private static Object wrapped(Target target, Object content) {
      return target instanceof OptionalTarget optional
          ? optional.wrap(wrapped(optional.content, content))
          : content;
    }

    private Object record() {
      if (absent == values.length && Components.of(node.raw).isBean) {
        throw new ConversionException(
            "The value has none of the properties of %s, such as %s."
                .formatted(node.raw.getSimpleName(), component(0).names()));
      }
      return Components.of(node.raw).make(values);
    }

    private Object map() {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i += 2) {
        map.put(values[i], values[i + 1]);
      }
      return ConversionErrors.requireAll(map, map.size(), values.length / 2);
    }
  }
}
