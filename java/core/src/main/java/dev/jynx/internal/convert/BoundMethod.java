package dev.jynx.internal.convert;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.ConversionException;
import dev.jynx.Py;
import dev.jynx.PyCopy;
import dev.jynx.PyException;
import dev.jynx.PyKeyword;
import dev.jynx.PyObject;
import dev.jynx.internal.crossing.Marker;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Request;
import dev.jynx.internal.reflect.Generics;
import dev.jynx.internal.reflect.Types;
import dev.jynx.internal.wire.Op;
import dev.jynx.internal.wire.Want;
import dev.jynx.spi.MethodAdapter;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One method of a {@link BoundInterface}, and the Python callable that implements it. */
final class BoundMethod {
  /** Any thread may replace it with an equal one, so a stale read does no harm. */
  Method method;

  private final PyObject callable;
  private final @Nullable MethodAdapter adapter;
  private final Target result;
  private final int want;
  private final boolean isVoid;
  private final boolean isFuture;

  /** Null if all arguments go as they are. */
  private final @Nullable List<Passing> passings;

  private record Passing(
      @Nullable String keyword, boolean copies, boolean spreads, @Nullable Type collection) {}

  BoundMethod(PyObject callable, Method method, Type owner) {
    this.callable = callable;
    this.method = method;
    adapter = Adapters.of(method);
    Type returned = adapter == null ? method.getGenericReturnType() : adapter.resultType();
    result = Target.of(Generics.within(owner, returned));
    isVoid = result.boxed == Void.class;
    isFuture = Futures.serves(result.raw);
    want = isVoid ? Want.OBJECT : result.want();
    passings = passings(method, adapter, owner);
    if (isVoid && Namespace.of(callable).test("jynx._typed", "is_async", callable)) {
      throw new ConversionException(
          method.getName() + " is async in Python, so it must return a CompletableFuture to run.");
    }
  }

  private static @Nullable List<Passing> passings(
      Method method, @Nullable MethodAdapter adapter, Type owner) {
    int count = adapter == null ? method.getParameterCount() : adapter.parameterCount();
    boolean isVarArgs = adapter == null ? method.isVarArgs() : adapter.isVarArgs();
    List<Passing> all = new ArrayList<>();
    List<String> keywords = new ArrayList<>();
    for (Parameter parameter : Arrays.copyOf(method.getParameters(), count)) {
      PyKeyword annotation = parameter.getAnnotation(PyKeyword.class);
      String keyword = annotation == null ? null : annotation.value();
      if (keyword == null ? !keywords.isEmpty() : keywords.contains(keyword)) {
        throw new IllegalArgumentException(
            "The @PyKeyword parameters of " + method + " must come last, and differ.");
      } else if (keyword != null) {
        keywords.add(keyword);
      }
      boolean copies = parameter.isAnnotationPresent(PyCopy.class);
      boolean spreads = isVarArgs && all.size() == count - 1 && keyword == null;
      all.add(new Passing(keyword, copies, spreads, collectionType(parameter, owner)));
    }
    return all.stream().allMatch(new Passing(null, false, false, null)::equals) ? null : all;
  }

  /** The type, if it says what a collection holds. New elements of Python's then take it. */
  private static @Nullable Type collectionType(Parameter parameter, Type owner) {
    Type type = Generics.within(owner, parameter.getParameterizedType());
    Class<?> raw = Types.erase(type);
    boolean isCollection =
        Collection.class.isAssignableFrom(raw) || Map.class.isAssignableFrom(raw);
    return isCollection && type instanceof ParameterizedType ? type : null;
  }

  @Nullable Object call(@Nullable Object[] arguments) throws Throwable {
    return adapter == null
        ? callPython(arguments)
        : adapter.call(arguments, () -> callPython(arguments));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The proxy returns it as a future.
  @Nullable Object callPython(@Nullable Object[] all) throws Throwable {
    @Nullable Object[] arguments =
        adapter == null ? all : Arrays.copyOf(all, adapter.parameterCount());
    if (isFuture) {
      return start(arguments);
    }
    Object value;
    try {
      value = run(arguments);
    } catch (PyException raised) {
      throw InterfaceHandler.declared(raised, method);
    }
    if (isVoid) {
      if (value instanceof PyObject unused) {
        unused.close();
      }
      return null;
    }
    try {
      return result.convert(value);
    } catch (ConversionException e) {
      throw API.inside(e, method.getName() + "()");
    }
  }

  /** The caller of an asynchronous method looks for any failure in the future. */
  private CompletableFuture<?> start(@Nullable Object[] arguments) {
    try {
      return Futures.ofResult(run(arguments), result.type);
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private @Nullable Object run(@Nullable Object[] arguments) {
    try (Request request = Request.in(Namespace.of(callable))) {
      request
          .add(callable)
          .addArguments(passings == null ? arguments : marked(arguments, passings));
      return want == Want.OBJECT ? request.object(Op.CALL) : request.value(Op.CALL, want, null);
    }
  }

  private static @Nullable Object[] marked(@Nullable Object[] arguments, List<Passing> passings) {
    int last = arguments.length - 1;
    Object rest = passings.get(last).spreads() ? arguments[last] : null;
    @Nullable Object[] all = new Object[rest == null ? last + 1 : last + Array.getLength(rest)];
    for (int i = 0; i < all.length; i++) {
      Passing passing = passings.get(Math.min(i, last));
      Object argument = rest != null && i >= last ? Array.get(rest, i - last) : arguments[i];
      Type collection = passing.collection();
      if (passing.copies()) {
        argument = copied(argument);
      } else if (collection != null) {
        argument = new Marker.Declared(argument, collection);
      }
      String keyword = passing.keyword();
      all[i] = keyword == null ? argument : Py.kw(keyword, argument);
    }
    return all;
  }

  /** A keyword argument stays one. */
  private static Object copied(@Nullable Object argument) {
    return argument instanceof Marker.Keyword keyword
        ? Py.kw(Marker.Keyword.nameOf(keyword), Py.copy(keyword.value))
        : Py.copy(argument);
  }
}
