package dev.jynx.internal.crossing;

import dev.jynx.TmeIndex;
import dev.jynx.internal.convert.Target;
import dev.jynx.internal.reflect.Types;
import java.lang.reflect.Type;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Java keeps in a collection. Erasure hides most element types, so this goes by the items that
 * Java put there, and remembers them when the collection is emptied.
 *
 * <p>A place is 0 for an element or a key, and 1 for a map's value.
 */
public final class ElementTypes {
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
          return itemTypes((MirrorCodec) Codecs.at(index), type);
        }
      };

  private final Type[] declared;
  private final @Nullable Object[] examples;

  /** Whether the examples are the collection's own, and not those of a model. */
  private boolean isBinding;

  /** The model for the collections inside, if Java's values are all collections. */
  private @Nullable ElementTypes inner;

  /** Whether the last snapshot that Java made has been looked at. */
  private boolean isCurrent;

  private ElementTypes(Type[] declared) {
    this.declared = declared;
    examples = new Object[declared.length];
  }

  private static Type[] itemTypes(MirrorCodec codec, Type collection) {
    Type[] declared = new Type[codec.stride()];
    for (int place = 0; place < declared.length; place++) {
      declared[place] = codec.declaredType(collection, place);
    }
    return declared;
  }

  /** The collection's class comes first, and then its parameter or the collection that holds it. */
  private static Type[] itemTypes(Mirror mirror) {
    Type[] own = DECLARED.get(mirror.original.getClass());
    boolean saysNothing = own[0] == Object.class && own[own.length - 1] == Object.class;
    Type outside = saysNothing ? declaredTypeOf(mirror) : null;
    return outside == null ? own : itemTypes(mirror.codec, outside);
  }

  /** The type that a parameter or a holder declares for the collection itself, if any does. */
  static @Nullable Type declaredTypeOf(Mirror mirror) {
    Mirror holder = mirror.holder;
    if (mirror.declared == null && holder != null) {
      Type[] types = holder.elementTypes != null ? holder.elementTypes.declared : itemTypes(holder);
      mirror.declared = types[types.length - 1];
    }
    return mirror.declared == Object.class ? null : mirror.declared;
  }

  /** Call it before a snapshot that Java made is replaced. */
  static ElementTypes of(Mirror mirror) {
    ElementTypes elementTypes = mirror.elementTypes;
    if (elementTypes == null) {
      elementTypes = new ElementTypes(itemTypes(mirror));
      mirror.elementTypes = elementTypes;
      if (mirror.snapshot.length == 0 && mirror.holder != null) {
        elementTypes.imitate(of(mirror.holder).inner);
      }
    }
    if (!elementTypes.isCurrent) {
      elementTypes.isCurrent = true;
      elementTypes.learn(mirror.snapshot, MAX_LEVELS);
    }
    return elementTypes;
  }

  /** For a collection that Python has made, in the place of {@code replaced}. */
  static ElementTypes replacing(Mirror made, @Nullable Object replaced) {
    ElementTypes elementTypes = of(made);
    elementTypes.imitate(modelOf(replaced, MAX_LEVELS));
    return elementTypes;
  }

  /** Null unless the item is a collection that has items. */
  private static @Nullable ElementTypes modelOf(@Nullable Object item, int levels) {
    TypeCodec codec = Codecs.of(item);
    if (item == null || !codec.isCollection()) {
      return null;
    }
    @Nullable Object[] items = ((MirrorCodec) codec).items(item);
    ElementTypes model = new ElementTypes(DECLARED.get(item.getClass()));
    model.learn(items, levels - 1);
    return items.length == 0 ? null : model;
  }

  private void imitate(@Nullable ElementTypes model) {
    if (model != null && model.examples.length == examples.length) {
      System.arraycopy(model.examples, 0, examples, 0, examples.length);
      inner = model.inner;
    }
  }

  /** Records that the snapshot is a new one of Java's. */
  void outdate() {
    isCurrent = false;
  }

  private void learn(@Nullable Object[] items, int levels) {
    for (int place = 0; place < examples.length; place++) {
      Object example = null;
      for (int at = place; at < items.length && example != MIXED; at += examples.length) {
        Object item = items[at];
        if (item != null && (example == null || example.getClass() != item.getClass())) {
          example = example == null && Codecs.of(item).isValue() ? item : MIXED;
        }
      }
      if (example != null) {
        examples[place] = example;
        isBinding = true;
      }
    }
    ElementTypes model = levels > 0 ? firstInner(items, levels) : null;
    inner = model != null ? model : inner;
  }

  /** The model of the first value that has items, if all values are collections. */
  private @Nullable ElementTypes firstInner(@Nullable Object[] items, int levels) {
    ElementTypes first = null;
    for (int at = examples.length - 1; at < items.length; at += examples.length) {
      if (items[at] != null && !Codecs.of(items[at]).isCollection()) {
        return null;
      }
      first = first != null ? first : modelOf(items[at], levels);
    }
    return first;
  }

  /** Converts the change's new items in place, or throws if one does not fit. */
  void adapt(Change change) {
    for (int place = 0; place < examples.length; place++) {
      Object example = examples[place];
      if (example != null && !isBinding && !allFit(change, place, example)) {
        examples[place] = MIXED;
      }
      for (int at = change.start + place; at < change.end; at += examples.length) {
        Object item = change.items[at];
        if (item != null && change.isNew(at)) {
          change.items[at] = adapt(item, place, change.moved(at), change.replaced(at));
        } else if (change.isNew(at) && declared[place] != Object.class) {
          // None is an empty Optional, where one is declared.
          change.items[at] = Target.of(declared[place]).convert(null);
        }
      }
    }
  }

  private @Nullable Object adapt(
      Object item, int place, @Nullable Object moved, @Nullable Object replaced) {
    Object example = examples[place];
    if (declared[place] != Object.class) {
      boolean isRight = Types.erase(declared[place]).isInstance(moved);
      return isRight ? moved : Target.of(declared[place]).convert(item);
    } else if (example != null && example != MIXED) {
      return example.getClass().isInstance(moved) ? moved : like(item, example, place == 0);
    } else if (moved != null) {
      return moved;
    }
    // Mixed items declare no class, so one that no longer fits just takes the default.
    return replaced != null && fits(item, replaced) ? like(item, replaced, false) : item;
  }

  private boolean allFit(Change change, int place, Object example) {
    for (int at = change.start + place; at < change.end; at += examples.length) {
      Object item = change.items[at];
      if (item != null && change.isNew(at) && !fits(item, example)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the item is of the example's Python type, and the example's class can hold it. */
  private static boolean fits(Object item, Object example) {
    return Codecs.of(item) == Codecs.of(example)
        && example.getClass().isInstance(like(item, example, false));
  }

  private static Object like(Object item, Object example, boolean mayRefuse) {
    boolean isKin =
        Codecs.of(item) == Codecs.of(example)
            || (item instanceof Number && example instanceof Number);
    return isKin ? Codecs.fit(item, example.getClass(), mayRefuse) : item;
  }
}
