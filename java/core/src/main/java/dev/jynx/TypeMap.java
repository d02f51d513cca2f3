package dev.jynx;

import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Interpreter;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.extend.Plugins;
import dev.jynx.internal.types.AddedEntries;
import dev.jynx.internal.types.Converter;
import dev.jynx.internal.types.Layouts;
import dev.jynx.internal.wire.Entries;
import dev.jynx.internal.wire.Op;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The registry that says how each Python type corresponds to a Java class. */
public final class TypeMap {

  private TypeMap() {}

  /** Where an object's state lives. */
  public enum Pattern {
    /** On one side. The other holds a peer that forwards every operation. */
    WRAPPED,
    /** On both sides. */
    MIRRORED,
    /** The leading fields on both sides, and the rest on one. */
    PARTLY_MIRRORED
  }

  /**
   * One row of the registry.
   *
   * @param index its place, which {@link TmeIndex} names for a builtin
   * @param typeName the Python type's name
   * @param jyClass the class of what {@link PyObject#toJava} gives
   * @param jySubclass the class of the peer for an instance of a subclass, if there is one
   * @param pattern where an object's state lives. {@link #patternFromPython} and {@link
   *     #patternFromJava} tell it for each direction.
   * @param truncateTrailing how many bytes after the object header a partly mirrored type mirrors
   */
  public record Entry(
      int index,
      String typeName,
      Class<?> jyClass,
      @Nullable Class<?> jySubclass,
      Pattern pattern,
      int truncateTrailing) {
    /**
     * Returns how an object that Python made reaches Java. It is empty if the entry's objects are
     * all Java's.
     */
    public Optional<Pattern> patternFromPython() {
      TypeCodec codec = codec();
      if (codec.isStub()) {
        return Optional.empty();
      }
      boolean staysInPython = codec.isCollection() || !Entries.hasContent(index);
      return Optional.of(pattern == Pattern.MIRRORED && staysInPython ? Pattern.WRAPPED : pattern);
    }

    /**
     * Returns how an object that Java made reaches Python. It is empty if the entry's objects are
     * all Python's.
     */
    public Optional<Pattern> patternFromJava() {
      TypeCodec codec = codec();
      if (codec.isCollection()) {
        return Optional.of(Pattern.MIRRORED);
      }
      return codec.isStub() || pattern == Pattern.MIRRORED
          ? Optional.of(pattern)
          : Optional.empty();
    }

    /** A worker's own entry is a converter's, and its index means nothing in this process. */
    private TypeCodec codec() {
      boolean isWorkers = index >= Entries.COUNT && !AddedEntries.all().contains(this);
      return isWorkers ? new Converter.Codec() : Codecs.at(index);
    }
  }

  /** Returns every entry, in the order of their indexes. */
  public static List<Entry> entries() {
    Stream<Entry> builtins = IntStream.range(0, Entries.COUNT).mapToObj(Builtins::entry);
    return Stream.concat(builtins, AddedEntries.all().stream()).toList();
  }

  /**
   * Makes a Java class partly mirrored, so that C code can read some of its fields from memory.
   *
   * <p>In Python an instance is then the object header and a C struct of these fields, in this
   * order, padded to a multiple of 8 bytes. They are refreshed when the object crosses, and when a
   * call that it takes part in returns. Subclasses share the entry, which is never removed.
   *
   * @param fields the names of primitive instance fields
   * @throws IllegalArgumentException for an interface, an array, an exception, or any other field
   * @throws IllegalStateException if Python has used the class or a subclass already
   */
  public static Entry register(Class<?> type, String... fields) {
    return AddedEntries.add(Layouts.register(InProcess.COMMON, type, List.of(fields)));
  }

  /**
   * Converts between a Java class and a Python class from now on. The entry is never removed. For a
   * class in a worker it serves that worker, and {@link #entries} does not list it.
   *
   * <p>{@link PyObject#toJava} converts too, unless the Python class has an entry already, as
   * {@code str} does. Then only {@link PyObject#as(Class)} does.
   *
   * @param toPython gives what Python gets for an instance, as any value that Jynx can hand over
   * @param fromPython is given instances of {@code pythonType} and of its subclasses
   * @throws IllegalArgumentException if Jynx converts the Java class itself
   * @throws IllegalStateException if the Java class has a converter already
   */
  public static <T> Entry register(
      Class<T> type,
      PyObject pythonType,
      Function<? super T, ? extends @Nullable Object> toPython,
      Function<PyObject, ? extends T> fromPython) {
    Entry entry = Converter.register(type, pythonType, toPython, fromPython);
    return pythonType.namespace().interpreter.remote == null ? AddedEntries.add(entry) : entry;
  }

  /**
   * Loads a type plugin: a library that was built with {@code jynx-typemap}. This starts Python if
   * need be, and imports the modules that the plugin names. Its Java classes come from this
   * thread's context class loader. Loading it again changes nothing.
   *
   * @return the plugin's entries, which are never removed
   * @throws PluginException if it is refused
   */
  public static List<Entry> loadPlugin(Path library) {
    return Plugins.load(
        InProcess.COMMON, library, library, Thread.currentThread().getContextClassLoader());
  }

  /** As {@link #loadPlugin(Path)}, with the Java classes of this loader. */
  public static List<Entry> loadPlugin(Path library, ClassLoader classes) {
    return Plugins.load(InProcess.COMMON, library, library, classes);
  }

  /**
   * As {@link #loadPlugin(Path)}, for a library in a jar, with the Java classes of the owner's
   * loader.
   *
   * @param resource a name as {@link Class#getResource} takes it
   */
  public static List<Entry> loadPlugin(Class<?> owner, String resource) {
    return Plugins.load(InProcess.COMMON, owner, resource);
  }

  /** Returns the entry of the object's type, or else of its nearest registered base. */
  public static Entry entryFor(PyObject object) {
    try (Request request = Request.in(object.namespace())) {
      int index = (int) request.add(object).number(Op.ENTRY_OF);
      Interpreter interpreter = object.namespace().interpreter;
      Converter added = index < Entries.COUNT ? null : Converter.at(interpreter, index);
      return added != null ? added.entry : Builtins.entry(index);
    }
  }
}
