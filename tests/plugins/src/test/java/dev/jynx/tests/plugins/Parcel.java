package dev.jynx.tests.plugins;

import dev.jynx.PluginPeer;
import dev.jynx.PyObject;
import dev.jynx.ValueCodec;
import java.util.Arrays;
import java.util.List;

/** The value of the fixture {@code unruly}, whose functions do as the order says. */
record Parcel(String order, Object content) {
  static final class Codec implements ValueCodec<Parcel> {
    @Override
    public List<?> toParts(Parcel parcel) {
      return Arrays.asList(parcel.order(), parcel.content());
    }

    @Override
    public Parcel fromParts(List<PyObject> parts) {
      String order = parts.get(0).asString();
      return new Parcel(order, parts.get(order.equals("overread") ? 2 : 1).toJava());
    }
  }

  static final class Peer extends PluginPeer {
    static Token lastToken;
    static Peer last;

    Peer(Token token) {
      super(token);
      lastToken = token;
      last = this;
      if (hasAttr("fragile")) {
        throw new ArithmeticException("broken");
      }
    }

    long firstWord() {
      return mirroredLong(0);
    }
  }
}
