package dev.jynx;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes Python's changes to mirrors into their Java originals. */
final class WriteBack {
  private final Mirrors mirrors;

  /** The mirrors from this number on are collections that Python made. */
  private final int firstNew;

  /** In the order of the mirrors' numbers, so a new collection follows its first holder. */
  private final List<Change> changes = new ArrayList<>();

  /** Only a change to an empty collection needs them. */
  private @Nullable Map<Mirror, List<Mirror>> holders;

  private WriteBack(Mirrors mirrors) {
    this.mirrors = mirrors;
    firstNew = mirrors.size();
  }

  static void apply(Decoder in, Mirrors mirrors) {
    WriteBack writeBack = read(in, mirrors);
    if (writeBack != null) {
      writeBack.apply();
    }
  }

  /** Returns null if Python changed nothing. */
  static @Nullable WriteBack read(Decoder in, Mirrors mirrors) {
    WriteBack writeBack = null;
    for (int number; (number = in.getInt()) >= 0; ) {
      writeBack = writeBack != null ? writeBack : new WriteBack(mirrors);
      writeBack.readChange(in, mirrors.get(number));
    }
    return writeBack;
  }

  private void readChange(Decoder in, Mirror mirror) {
    mirror.severed = true;
    int count = in.getInt();
    Change change = new Change(mirror, Math.max(0, count));
    changes.add(change);
    if (count < 0) {
      change.refusal = new ConversionException(in.getText());
    } else if (mirror.depth >= Builtins.MAX_DEPTH) {
      change.refusal = ConversionException.tooDeep();
    }
    for (int at = 0; at < count; at++) {
      int tag = in.getTag();
      int form = Decoder.formOf(tag);
      change.origins[at] = form == Form.KEPT ? in.getInt() : Change.NEW;
      change.items[at] =
          switch (form) {
            case Form.KEPT -> mirror.snapshot[change.origins[at]];
            case Form.MIRROR -> readNested(in, Decoder.indexOf(tag), change, at);
            default -> mirror.codec.readItem(in, tag);
          };
    }
  }

  private Object readNested(Decoder in, int index, Change holder, int at) {
    int number = in.getInt();
    holder.holdsNewCollection |= number >= firstNew;
    if (number < mirrors.size()) {
      return mirrors.get(number).original;
    }
    Mirror made = mirrors.addFromPython(holder.mirror.codec.nested(index));
    made.depth = holder.mirror.depth + 1;
    Mirror replaced = mirrors.find(holder.replaced(at), 0);
    shape(made)
        .inherit(made.codec, shape(holder.mirror), replaced == null ? null : shape(replaced));
    return made.original;
  }

  private Shape shape(Mirror mirror) {
    Shape shape = Shape.of(mirror, mirrors);
    if (shape.isBlank() && mirror.number < firstNew && firstNew > 1) {
      holders = holders != null ? holders : mirrors.holders();
      List<Mirror> around = holders.get(mirror);
      if (around != null) {
        shape.inherit(mirror.codec, Shape.of(around.get(0), mirrors), null);
      }
    }
    return shape;
  }

  /** Applies every change that can be applied, then throws for the first that could not. */
  void apply() {
    // Shapes are read from the snapshots, so this comes before any is replaced.
    for (Change change : changes) {
      try {
        change.mirror.codec.adapt(change, shape(change.mirror));
      } catch (RuntimeException e) {
        change.refusal = e;
      }
    }
    RuntimeException failure = null;
    RuntimeException brokenNewCollection = null;
    // New collections come last, and are filled before one of Java's own holds them.
    for (int i = changes.size() - 1; i >= 0; i--) {
      Change change = changes.get(i);
      if (change.holdsNewCollection && change.refusal == null) {
        change.refusal = brokenNewCollection;
      }
      try {
        change.apply();
      } catch (RuntimeException e) {
        failure = e;
        if (change.mirror.number >= firstNew) {
          brokenNewCollection = change.refusal;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
