package dev.jynx.spi;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A class that is made from named values and taken apart into them, as a record is. A {@link
 * Finder} describes those of another language.
 */
public record DataClass(List<Property> properties, Maker maker) {
  /** Stands for an optional property that Python has no value for. */
  public static final Object ABSENT = new Object();

  /** Whether a property is taken from Python. */
  public enum Need {
    /** It is an error if Python has no value of its name, unless its type is an optional. */
    REQUIRED,
    /** The maker gets {@link #ABSENT} if Python has no value of its name. */
    OPTIONAL,
    /** It only goes to Python, and the maker always gets {@link #ABSENT}. */
    READ_ONLY
  }

  /**
   * One named value.
   *
   * @param annotated where a {@link dev.jynx.PyName} would be
   * @param reader a field, or a method with no parameters
   */
  public record Property(
      String name, Type type, AnnotatedElement annotated, Member reader, Need need) {}

  /** Makes an instance. */
  @FunctionalInterface
  public interface Maker {
    /**
     * Takes one value for each property, in their order. An {@link
     * java.lang.reflect.InvocationTargetException} says that the class refuses them.
     */
    Object make(@Nullable Object[] values) throws ReflectiveOperationException;
  }

  /** A service that Jynx's own class loader finds. */
  public interface Finder {
    /**
     * Null for any other class. It is asked once about each that is no record and not the JDK's.
     */
    @Nullable DataClass find(Class<?> type);
  }
}
