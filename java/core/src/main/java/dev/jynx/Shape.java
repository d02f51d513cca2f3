package dev.jynx;

import java.lang.reflect.Type;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Java keeps in a collection. Erasure hides most element types, so this goes by the items that
 * Java put there, and remembers them when the collection is emptied.
 *
 * <p>A place is 0 for an element or a key, and 1 for a map's value.
 */
final class Shape {
  /** The example of a place whose items are not values of one class. */
  private static final Object MIXED = new Object();

  /** How many levels of nested collections serve as models. */
  private static final int MAX_LEVELS = 16;

  /** It holds no class of Jynx's, so that a JDK class does not keep Jynx's loader alive. */
  private static final ClassValue<Type[]> DECLARED =
      new ClassValue<>() {
        @Override
        protected Type[] computeValue(Class<?> type) {
          int index =
              Map.class.isAssignableFrom(type) ? TmeIndex.TME_INDEX_DICT : TmeIndex.TME_INDEX_LIST;
          return declared((MirrorCodec) Codecs.at(index), type);
        }
      };

  private Type[] declared;
  private final @Nullable Object[] examples;

  /** Whether the examples are the collection's own, and not those of a model. */
  private boolean isBinding;

  /** The model for the collections inside, if Java's values are all collections. */
  private @Nullable Shape inner;

  /** Whether the last snapshot that Java made has been looked at. */
  private boolean isCurrent;

  private Shape(Type[] declared) {
    this.declared = declared;
    examples = new Object[declared.length];
  }

  private static Type[] declared(MirrorCodec codec, Type collection) {
    Type[] declared = new Type[codec.stride()];
    for (int place = 0; place < declared.length; place++) {
      declared[place] = codec.declaredType(collection, place);
    }
    return declared;
  }

  /** Call it before a snapshot that Java made is replaced. */
  static Shape of(Mirror mirror, Mirrors mirrors) {
    return of(mirror, mirrors, MAX_LEVELS);
  }

  private static Shape of(Mirror mirror, Mirrors mirrors, int levels) {
    Shape shape = mirror.shape;
    if (shape == null) {
      shape = new Shape(DECLARED.get(mirror.original.getClass()));
      mirror.shape = shape;
    }
    if (!shape.isCurrent) {
      shape.isCurrent = true;
      shape.learn(mirror.snapshot);
      Mirror model = levels > 0 ? firstInner(mirror, mirrors) : null;
      shape.inner = model != null ? of(model, mirrors, levels - 1) : shape.inner;
    }
    return shape;
  }

  /** Records that the snapshot is a new one of Java's. */
  void outdate() {
    isCurrent = false;
  }

  private void learn(@Nullable Object[] items) {
    for (int place = 0; place < examples.length; place++) {
      Object example = null;
      for (int at = place; at < items.length && example != MIXED; at += examples.length) {
        Object item = items[at];
        if (item != null && (example == null || example.getClass() != item.getClass())) {
          example = example == null && MirrorCodec.isValue(item) ? item : MIXED;
        }
      }
      if (example != null) {
        examples[place] = example;
        isBinding = true;
      }
    }
  }

  /** The first value that has items, if all values are collections. */
  private static @Nullable Mirror firstInner(Mirror mirror, Mirrors mirrors) {
    int stride = mirror.codec.stride();
    Mirror first = null;
    for (int at = stride - 1; at < mirror.snapshot.length; at += stride) {
      Object item = mirror.snapshot[at];
      if (item != null && !(Codecs.of(item) instanceof MirrorCodec)) {
        return null;
      } else if (first == null || first.snapshot.length == 0) {
        first = mirrors.find(item, 0);
      }
    }
    return first == null || first.snapshot.length == 0 ? null : first;
  }

  /** Whether nothing is known of its items yet. */
  boolean isBlank() {
    return examples[0] == null && examples[examples.length - 1] == null;
  }

  /**
   * Lets a blank collection go by the one that holds it.
   *
   * @param replaced the shape of the collection whose place it took
   */
  void inherit(MirrorCodec codec, Shape holder, @Nullable Shape replaced) {
    Type declaredByHolder = holder.declared[holder.declared.length - 1];
    if (declaredByHolder != Object.class && declared[declared.length - 1] == Object.class) {
      declared = declared(codec, declaredByHolder);
    }
    Shape model = replaced != null && !replaced.isBlank() ? replaced : holder.inner;
    if (model != null && model.examples.length == examples.length) {
      System.arraycopy(model.examples, 0, examples, 0, examples.length);
      inner = model.inner;
    }
  }

  /** Converts the change's new items in place, or throws if one does not fit. */
  void adapt(Change change) {
    for (int place = 0; place < examples.length; place++) {
      Object example = examples[place];
      if (example != null && !isBinding && !allFit(change, place, example)) {
        example = MIXED;
        examples[place] = MIXED;
      }
      for (int at = place; at < change.items.length; at += examples.length) {
        Object item = change.items[at];
        if (item == null || !change.isNew(at)) {
          continue;
        }
        if (declared[place] != Object.class) {
          change.items[at] = Target.of(declared[place]).convert(item);
        } else if (example != null && example != MIXED) {
          change.items[at] = like(item, example);
        } else {
          // Mixed items declare no class, so one that no longer fits just takes the default.
          Object replaced = change.replaced(at);
          change.items[at] = replaced != null && fits(item, replaced) ? like(item, replaced) : item;
        }
      }
    }
  }

  private boolean allFit(Change change, int place, Object example) {
    for (int at = place; at < change.items.length; at += examples.length) {
      Object item = change.items[at];
      if (item != null && change.isNew(at) && !fits(item, example)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the item is of the example's Python type, and the example's class can hold it. */
  private static boolean fits(Object item, Object example) {
    try {
      return Codecs.of(item) == Codecs.of(example)
          && example.getClass().isInstance(like(item, example));
    } catch (ConversionException tooLarge) {
      return false;
    }
  }

  private static Object like(Object item, Object example) {
    TypeCodec codec = Codecs.of(item);
    if (item.getClass() == example.getClass()
        || !(codec == Codecs.of(example)
            || (item instanceof Number && example instanceof Number))) {
      return item;
    }
    Object converted = codec.convert(item, example.getClass());
    return converted == TypeCodec.NO_MATCH ? item : converted;
  }
}
