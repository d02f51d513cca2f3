package dev.jynx;

import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.Namespace;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.worker.Workers;

/** A Python {@code complex}. It carries its content. */
public final class PyComplex extends PyObject {
  private final double real;
  private final double imag;

  private PyComplex(Namespace namespace, double real, double imag) {
    super(namespace);
    this.real = real;
    this.imag = imag;
  }

  /** Returns {@code complex(real, imag)}. */
  public static PyComplex of(double real, double imag) {
    return new PyComplex(Workers.home(), real, imag);
  }

  /** Returns the real part. */
  public double real() {
    requireOpen();
    return real;
  }

  /** Returns the imaginary part. */
  public double imag() {
    requireOpen();
    return imag;
  }

  @Override
  void writeContent(Encoder out) {
    out.putTag(TmeIndex.TME_INDEX_COMPLEX, Form.CONTENT);
    out.putDouble(real);
    out.putDouble(imag);
  }

  static final class Codec extends TypeCodec {
    @Override
    public Object read(Decoder in) {
      return new PyComplex(in.namespace, in.getDouble(), in.getDouble());
    }
  }
}
