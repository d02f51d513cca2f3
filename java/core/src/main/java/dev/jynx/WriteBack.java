package dev.jynx;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes Python's changes to mirrors into their Java originals. */
final class WriteBack {
  /**
   * One mirror's items as Python has them now.
   *
   * @param fresh the positions of values that Python made
   */
  @SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
  private record Change(Mirror mirror, @Nullable Object[] items, BitSet fresh) {}

  private WriteBack() {}

  /**
   * Applies every change that can be applied, then throws for the first that could not. Returns
   * whether there was any.
   */
  static boolean apply(Decoder in, Mirrors mirrors) {
    int number = in.getInt();
    if (number >= 0) {
      applyAll(readAll(number, in, mirrors));
    }
    return number >= 0;
  }

  private static List<Change> readAll(int first, Decoder in, Mirrors mirrors) {
    List<Change> changes = new ArrayList<>();
    for (int number = first; number >= 0; number = in.getInt()) {
      Mirror mirror = mirrors.get(number);
      Change change = new Change(mirror, new Object[in.getInt()], new BitSet());
      for (int i = 0; i < change.items().length; i++) {
        int tag = in.getTag();
        int form = Decoder.formOf(tag);
        change.fresh().set(i, form != Form.KEPT && form != Form.MIRROR);
        change.items()[i] =
            switch (form) {
              case Form.KEPT -> mirror.snapshot[in.getInt()];
              case Form.MIRROR -> nested(mirrors, Decoder.indexOf(tag), in.getInt()).original;
              default -> in.read(tag);
            };
      }
      changes.add(change);
    }
    return changes;
  }

  private static Mirror nested(Mirrors mirrors, int index, int number) {
    return number < mirrors.size()
        ? mirrors.get(number)
        : mirrors.addFromPython((MirrorCodec) Codecs.at(index));
  }

  private static void applyAll(List<Change> changes) {
    RuntimeException failure = null;
    // Inner collections come last in the reply, and are filled before anything holds them.
    for (int i = changes.size() - 1; i >= 0; i--) {
      try {
        applyOne(changes.get(i));
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private static void applyOne(Change change) {
    Mirror mirror = change.mirror();
    if (mirror.jyCheck()) {
      throw mirror.conflict();
    }
    try {
      NewItems.adapt(mirror, change.items(), change.fresh());
      mirror.codec.py2jy(mirror.original, mirror.snapshot, change.items());
      mirror.snapshot = change.items();
    } catch (RuntimeException refusal) {
      mirror.severed = true;
      restore(mirror, refusal);
      throw new ConversionException(
          "Python changed a "
              + mirror.original.getClass().getName()
              + ", which refused the change and is left as it was ("
              + (refusal instanceof ConversionException ? refusal.getMessage() : refusal)
              + "). Py.copy hands Python a collection of its own.",
          refusal);
    }
  }

  private static void restore(Mirror mirror, RuntimeException refusal) {
    try {
      mirror.codec.py2jy(mirror.original, mirror.codec.items(mirror.original), mirror.snapshot);
    } catch (RuntimeException e) {
      refusal.addSuppressed(e);
    }
  }
}
