package dev.jynx;

import dev.jynx.internal.crossing.MirroredFields;
import dev.jynx.internal.crossing.Peer;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;

/**
 * The base of a plugin's class for objects that stay in Python, which its entry names as {@code
 * jy_class} or {@code jy_subclass}. A subclass needs a constructor that takes a {@link Token}.
 *
 * <p>The peer of a partly mirrored type reads the {@code truncate_trailing} bytes after the object
 * header in place, without the GIL. An offset must be a multiple of the field's size.
 */
public abstract class PluginPeer extends PyObject {
  private final MirroredFields fields;

  /** Stands for a Python object while its peer is being constructed. It serves once. */
  public static final class Token {
    private final Peer peer;
    private boolean isSpent;
    private @Nullable PluginPeer owner;

    Token(Peer peer) {
      this.peer = peer;
    }

    private synchronized Peer spend() {
      if (isSpent) {
        throw new IllegalStateException("This token has been used.");
      }
      isSpent = true;
      return peer;
    }

    /** After a constructor has failed, nothing that it made or kept may reach the object. */
    synchronized void revoke() {
      isSpent = true;
      if (owner != null) {
        owner.close();
      }
    }
  }

  /** Takes over the object that Jynx gave the token for. */
  @SuppressWarnings("this-escape") // Neither holder calls this peer while it is constructed.
  protected PluginPeer(Token token) {
    super(token.spend());
    fields = new MirroredFields(this, token.peer.index(), token.peer.fields());
    token.owner = this;
  }

  /** Reads the 64-bit integer, such as a {@code Py_ssize_t}, at this offset after the header. */
  protected final long mirroredLong(int offset) {
    return fields.read(offset, Long.BYTES);
  }

  /** Reads the 32-bit integer at this offset after the header. */
  protected final int mirroredInt(int offset) {
    return (int) fields.read(offset, Integer.BYTES);
  }

  /** Reads the {@code double} at this offset after the header. */
  protected final double mirroredDouble(int offset) {
    return Double.longBitsToDouble(mirroredLong(offset));
  }

  @Override
  public final void close() {
    fields.close();
    super.close();
  }

  static PyObject construct(Constructor<?> constructor, Peer peer)
      throws ReflectiveOperationException {
    Token token = new Token(peer);
    try {
      return (PyObject) constructor.newInstance(token);
    } catch (ReflectiveOperationException e) {
      token.revoke();
      throw e;
    }
  }
}
