package dev.jynx;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;

/** {@code Ellipsis} and {@code NotImplemented}. Each is one Java object, so {@code ==} works. */
public final class PySingleton extends PyObject {
  /** Python's {@code ...}. */
  public static final PySingleton ELLIPSIS = new PySingleton(TmeIndex.TME_INDEX_ELLIPSIS);

  /** What an operator's method returns for an operand that it does not know. */
  public static final PySingleton NOT_IMPLEMENTED =
      new PySingleton(TmeIndex.TME_INDEX_NOT_IMPLEMENTED);

  private final int entry;

  private PySingleton(int entry) {
    super((Namespace) null);
    this.entry = entry;
  }

  /** Does nothing, because everybody shares this object. */
  @Override
  public void close() {}

  @Override
  void writeContent(Encoder out) {
    out.putTag(entry, Form.CONTENT);
  }

  static final class Codec extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return index == TmeIndex.TME_INDEX_ELLIPSIS ? ELLIPSIS : NOT_IMPLEMENTED;
    }
  }
}
