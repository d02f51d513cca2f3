package dev.jynx.internal.crossing;

import static dev.jynx.internal.crossing.Api.API;

import dev.jynx.internal.refs.Handles;
import dev.jynx.internal.refs.JavaObjects;
import dev.jynx.internal.refs.Signals;
import dev.jynx.internal.wire.Entries;
import dev.jynx.internal.wire.Frames;
import dev.jynx.internal.wire.Protocol;
import dev.jynx.internal.wire.Remote;
import dev.jynx.internal.wire.Transport;
import java.io.Writer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One CPython, as this class loader sees it: the way there, and what each side holds of the other.
 */
public final class Interpreter {
  public final Transport transport;

  /** Null unless it is in a worker. */
  public final @Nullable Remote remote;

  public final Frames frames;
  public final Signals signals = new Signals();
  public final Handles handles = new Handles(signals);
  public final JavaObjects javaObjects = new JavaObjects(handles);
  final Names names = new Names(this);

  /** For Jynx's own operations, for values built in Java, and for threads that run no operation. */
  public final Namespace common =
      new Namespace(
          this, Protocol.COMMON_NAMESPACE, null, null, Interpreter.class.getClassLoader());

  /** Whether Python is the host, and so has streams of its own for a namespace with no writer. */
  public volatile boolean hasOwnStreams;

  private final AtomicInteger lastNumber = new AtomicInteger();
  private final Map<Integer, Namespace> open = new ConcurrentHashMap<>();

  /** A worker numbers the entries that are added to it by itself. */
  private final Map<Integer, TypeCodec> ownCodecs = new ConcurrentHashMap<>();

  public Interpreter(Transport transport) {
    this.transport = transport;
    remote = transport.remote();
    frames = new Frames(transport);
  }

  /** Whether it was in a worker, and that has ended. */
  public boolean hasEnded() {
    return remote != null && remote.hasEnded();
  }

  /** The codec for an index that this interpreter has sent. */
  public TypeCodec codecAt(int index) {
    if (index < Entries.COUNT || remote == null) {
      return Codecs.at(index);
    }
    TypeCodec codec = ownCodecs.get(index);
    if (codec == null) {
      codec = API.newCodec(common, index);
      codec.index = index;
      ownCodecs.put(index, codec);
    }
    return codec;
  }

  /** Throws if this is a worker, and the class has an entry that only the JVM's own Python has. */
  public void requireEntry(int index, Class<?> type) {
    if (index >= Entries.COUNT && remote != null) {
      throw new UnsupportedOperationException(
          type.getName()
              + " cannot go to a worker: its entry, from a plugin or with mirrored fields, exists"
              + " only in the JVM's own Python.");
    }
  }

  public Namespace open(
      @Nullable Writer stdout, @Nullable Writer stderr, @Nullable ClassLoader classLoader) {
    Namespace namespace =
        new Namespace(this, lastNumber.incrementAndGet(), stdout, stderr, classLoader);
    open.put(namespace.number, namespace);
    signals.needReaper();
    return namespace;
  }

  public void close(Namespace namespace) {
    open.remove(namespace.number);
  }

  /** The open namespace of that number, else {@link #common}. */
  public Namespace namespace(int number) {
    return number == Protocol.COMMON_NAMESPACE ? common : open.getOrDefault(number, common);
  }

  public boolean hasOpenNamespace() {
    return !open.isEmpty();
  }
}
