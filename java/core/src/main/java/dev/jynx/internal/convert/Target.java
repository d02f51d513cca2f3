package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.ConversionErrors;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.types.Cast;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.wire.Step;
import dev.jynx.internal.wire.Want;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Java type that Python's values convert to. It says what to ask Python for, what a value costs
 * in choosing an overload, and converts it. Every route from Python to a declared type ends here.
 *
 * <p>This class serves the types of values, whose conversions are their codecs'. A subclass serves
 * each kind of type that has parts or methods.
 *
 * <p>A <em>value</em> is a {@link PyObject}, or what {@link PyObject#toJava} gives. An
 * <em>argument</em> may also be a {@link Cast} or a {@link PythonArgument}.
 */
public class Target {
  /** The {@link #cost} of an argument that no value of its kind converts from. */
  public static final int NEVER = Integer.MAX_VALUE;

  /** The cost of rounding to a {@code float}, which is above that of any exact value. */
  static final int ROUNDED = 60;

  private static final int AS_OBJECT = 200;

  /** The cost of gathering arguments into an array. */
  public static final int SPREAD = 500;

  /** The cost of becoming a thing of another kind, as a dict that becomes a record does. */
  static final int RESHAPED = 1000;

  /** The classes that a value may take, the best first. */
  private static final List<Class<?>> PREFERRED =
      List.of(
          Long.class,
          Integer.class,
          Short.class,
          Byte.class,
          BigInteger.class,
          BigDecimal.class,
          Double.class,
          Float.class,
          String.class,
          Character.class);

  final Type type;
  public final Class<?> raw;
  final Class<?> boxed;

  /** Whether it is a collection of something narrower than {@code Object}. */
  final boolean constrainsItems;

  /** The class of the values that need no conversion, if that is known. */
  private final @Nullable Class<?> ready;

  private final boolean takesInteger;
  private volatile @Nullable Plan plan;

  Target(Type type) {
    this.type = type;
    raw = Types.erase(type);
    boxed = Types.boxed(raw);
    constrainsItems = constrainsItems(type);
    ready = type instanceof Class && !PyObject.class.isAssignableFrom(raw) ? boxed : null;
    takesInteger = boxed.isAssignableFrom(Integer.class);
  }

  public static Target of(Type type) {
    return Targets.of(type);
  }

  private static boolean constrainsItems(Type type) {
    if (type instanceof ParameterizedType generic
        && (Iterable.class.isAssignableFrom(Types.erase(type))
            || Map.class.isAssignableFrom(Types.erase(type)))) {
      for (Type argument : generic.getActualTypeArguments()) {
        if (argument instanceof Generics.Likely || Types.bound(argument) != Object.class) {
          return true;
        }
      }
    }
    return false;
  }

  /** The target for what this type gives a type parameter of its supertype {@code owner}. */
  final Target argument(Class<?> owner, int position) {
    return of(Generics.within(type, owner.getTypeParameters()[position]));
  }

  /** How to ask for a value so that converting it needs the fewest crossings. */
  int want() {
    if (raw == Object.class) {
      return Want.VALUE;
    }
    boolean readsTheObject =
        PyObject.class.isAssignableFrom(raw) || raw.isInterface() || Converter.to(raw) != null;
    return readsTheObject ? Want.OBJECT : Want.CONTENT;
  }

  /** How a {@link Plan} reads it. */
  int step() {
    return Step.VALUE;
  }

  /** What it is made of. They are found late, since a record may hold its own type. */
  public List<Target> parts() {
    return List.of();
  }

  public final Plan plan() {
    Plan known = plan;
    if (known == null || !known.isCurrent()) {
      known = new Plan(this);
      plan = known;
    }
    return known;
  }

  /** Converts a value as {@link PyObject#as} does, or throws {@link ConversionException}. */
  public final @Nullable Object convert(@Nullable Object value) {
    return value != null && value.getClass() == ready ? value : convertOther(value);
  }

  /** As {@link #convert}, for the item at an index or a key. */
  final @Nullable Object convertAt(@Nullable Object place, @Nullable Object item) {
    try {
      return convert(item);
    } catch (ConversionException e) {
      throw ConversionErrors.at(place, e);
    }
  }

  @Nullable Object convertOther(@Nullable Object value) {
    Object content = value;
    if (value instanceof PyObject object) {
      API.requireOpen(object);
      if (raw == Object.class) {
        return object.toJava();
      } else if (raw.isInstance(object) && !constrainsItems) {
        return object;
      }
      content = contentOf(object);
    } else if (raw == PyObject.class) {
      return API.value(value);
    }
    if (content == null) {
      if (raw.isPrimitive()) {
        throw ConversionErrors.mismatch(null, raw);
      }
      return null;
    } else if (constrainsItems && !(content instanceof PyObject)) {
      UntypedCollections.settle(content, this);
      // A Java collection that holds other items is copied, if Python has it to read.
      content = value instanceof PyObject && holdsOthers(content) ? value : content;
    }
    if (boxed.isInstance(content) && !(constrainsItems && content instanceof PyObject)) {
      return content;
    }
    Object source = value instanceof PyObject ? value : content;
    Converter converter = Converter.to(raw);
    Object made = converter != null ? converter.convert(source) : make(source, content);
    if (made == TypeCodec.NO_MATCH) {
      throw ConversionErrors.mismatch(content, type);
    }
    return made;
  }

  @Nullable Object contentOf(PyObject object) {
    return API.contentOf(object);
  }

  /** Whether it is a Java collection with an item that is not of this type's. */
  boolean holdsOthers(Object content) {
    return false;
  }

  /**
   * Makes an instance of what is none, or gives {@link TypeCodec#NO_MATCH}.
   *
   * @param content the source's Java value, or the source itself if it has none
   */
  Object make(Object source, Object content) {
    if (!(content instanceof PyObject peer)) {
      return Codecs.of(content).convert(content, boxed);
    }
    boolean isNumber = Number.class.isAssignableFrom(boxed) || boxed == Boolean.class;
    Object scalar = isNumber ? PythonArgument.scalarOf(peer) : null;
    return scalar == null || scalar instanceof PyObject
        ? API.convert(peer, type)
        : Objects.requireNonNull(convert(scalar));
  }

  /**
   * Converts an argument. It takes what {@link #convert} takes, but where that would copy one of
   * Python's collections, this gives a view if it can.
   */
  public @Nullable Object pass(@Nullable Object argument) {
    if (argument != null && argument.getClass() == ready) {
      return argument;
    } else if (argument instanceof Cast cast) {
      return cast.value() instanceof Character letter && raw.isPrimitive() && raw != char.class
          ? convert((long) (char) letter)
          : convert(cast.value());
    }
    Object known = PythonArgument.classify(argument);
    if (known instanceof PythonArgument python) {
      return raw == Object.class ? python.object() : share(python);
    }
    return convertOther(known);
  }

  /** As {@link #pass}, and a small {@code int} boxes as an {@code Integer}, as a literal does. */
  public final @Nullable Object passLiteral(@Nullable Object argument) {
    if (takesInteger && argument instanceof Long number && number == number.intValue()) {
      return number.intValue();
    }
    return pass(argument);
  }

  @Nullable Object share(PythonArgument argument) {
    return convert(argument.object());
  }

  /** Whether every argument of this one's class that javac accepts is passed as it is. */
  public boolean passesAsItIs(@Nullable Object argument) {
    return raw != PyObject.class;
  }

  /**
   * What it costs to pass an argument that javac would refuse. The lowest cost wins. It depends
   * only on the argument's {@link StaticTypes#shapeOf shape}: whether the value fits is found
   * later.
   */
  public int cost(@Nullable Object argument) {
    if (argument == null || argument instanceof Cast) {
      return NEVER;
    } else if (raw == PyObject.class) {
      return AS_OBJECT;
    }
    Object value =
        argument instanceof PythonArgument python && python.content() != null
            ? python.content()
            : argument;
    if (!(value instanceof PythonArgument) && ConversionErrors.isJavas(value)) {
      return NEVER;
    } else if (Converter.to(raw) != null) {
      return RESHAPED;
    }
    return value instanceof PythonArgument python ? costOfObject(python) : costOfValue(value);
  }

  int costOfObject(PythonArgument argument) {
    return NEVER;
  }

  int costOfValue(Object value) {
    TypeCodec codec = Codecs.of(value);
    int rank = PREFERRED.indexOf(boxed) + 1;
    int cost = raw.isPrimitive() ? 1 : 2;
    if (boxed == Types.boxed(codec.staticType(value))) {
      return cost;
    } else if (!boxed.isInstance(value) && !codec.converts(value, boxed)) {
      return NEVER;
    } else if (value instanceof Double && boxed != BigDecimal.class && rank > 0) {
      cost += boxed == Float.class ? ROUNDED : RESHAPED;
    }
    return cost + 2 * (rank > 0 ? rank : PREFERRED.size() + 1);
  }
}
