package dev.jynx;

import dev.jynx.internal.crossing.Api;
import dev.jynx.internal.crossing.CarriedContent;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.Peer;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.embed.InProcess;
import dev.jynx.internal.extend.AddedCodecs;
import dev.jynx.internal.refs.CycleGraph;
import dev.jynx.internal.wire.Entries;
import dev.jynx.internal.worker.Monitor;
import dev.jynx.internal.worker.Workers;
import java.lang.reflect.Constructor;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * Gives the internal packages what this one keeps private. {@link Api} says what each method does.
 */
final class ApiAccess implements Api {
  @Override
  public void hang(PyObject peer, CycleGraph.Node node) {
    peer.reaches = node;
  }

  @Override
  public Namespace namespaceOf(PyObject object) {
    return object.namespace();
  }

  @Override
  public void write(PyObject object, Encoder out) {
    object.writeTo(out);
  }

  @Override
  public void requireOpen(PyObject object) {
    object.requireOpen();
  }

  @Override
  public @Nullable Object contentOf(PyObject object) {
    return object.content();
  }

  @Override
  public Object convert(PyObject object, Type target) {
    return object.convertTo(target);
  }

  @Override
  public boolean isStub(PyObject object) {
    return object.isStub;
  }

  @Override
  public boolean isValue(PyObject object) {
    return object instanceof PyValue;
  }

  @Override
  public boolean hasHandle(PyTuple tuple) {
    return tuple.hasHandle();
  }

  @Override
  public @Nullable Object[] carriedItems(PyTuple tuple) {
    return tuple.carriedItems();
  }

  @Override
  public MirroredFields fieldsOf(PyList list) {
    return list.fields();
  }

  @Override
  public PyObject value(Namespace namespace, @Nullable Object value) {
    return new PyValue(namespace, value);
  }

  @Override
  public PyObject value(@Nullable Object value) {
    return new PyValue(Workers.home(), value);
  }

  @Override
  public PyObject carrying(Namespace namespace, CarriedContent content) {
    return new CarriedObject(namespace, content);
  }

  @Override
  public PyObject plainPeer(Peer peer) {
    return new PyObject(peer);
  }

  @Override
  public PyObject builtinPeer(Peer peer) {
    return (PyObject) Builtins.peer(peer.index(), peer);
  }

  @Override
  public PyObject pluginPeer(Constructor<?> constructor, Peer peer)
      throws ReflectiveOperationException {
    return PluginPeer.construct(constructor, peer);
  }

  @Override
  public PyException exception(
      PyObject value, String typeName, String text, @Nullable Throwable cause) {
    return new PyException(value, typeName, text, cause);
  }

  @Override
  public PyException systemExit(
      PyObject value, String typeName, String text, @Nullable Throwable cause, int exitCode) {
    return new PySystemExit(value, typeName, text, cause, exitCode);
  }

  @Override
  public @Nullable PyObject openValue(PyException exception) {
    return exception.openValue();
  }

  @Override
  public ConversionException inside(ConversionException error, String step) {
    return error.inside(step);
  }

  @Override
  public ConversionException raisedAs(ConversionException error, @Nullable String builtin) {
    error.pythonType = builtin;
    return error;
  }

  @Override
  public @Nullable String pythonTypeOf(ConversionException error) {
    return error.pythonType;
  }

  @Override
  public TypeMap.Entry entry(int index) {
    return Builtins.entry(index);
  }

  @Override
  public TypeCodec newCodec(@Nullable Namespace namespace, int index) {
    return index < Entries.COUNT
        ? ((TypeCodec) Builtins.codec(index))
            .declare(Entries.flags(index), Entries.truncateTrailing(index))
        : AddedCodecs.create(namespace != null ? namespace : InProcess.COMMON, index);
  }

  @Override
  public Object newMonitor() {
    return new Monitor();
  }

  @Override
  public Class<?>[] sourcesOf(int index) {
    return Builtins.sources(index);
  }
}
