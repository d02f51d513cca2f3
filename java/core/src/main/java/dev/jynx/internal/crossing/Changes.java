package dev.jynx.internal.crossing;

import dev.jynx.ConversionException;
import dev.jynx.internal.wire.Form;
import dev.jynx.internal.wire.Protocol;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The changes that one reply has for an operation's mirrors, as {@code edits.rs} writes them. */
final class Changes {
  private final Mirrors mirrors;

  /** The mirrors from this number on are collections that Python made. */
  final int firstNew;

  /** In the order of the mirrors' numbers, so a new collection follows its first holder. */
  final List<Change> all = new ArrayList<>();

  /** The links whose mirrors Python has put into others. */
  final List<Link> nestedLinks = new ArrayList<>();

  Changes(Decoder in, Mirrors mirrors) {
    this.mirrors = mirrors;
    firstNew = mirrors.size();
    for (int number; (number = in.getInt()) >= 0; ) {
      all.add(read(in, mirrors.get(number)));
    }
  }

  private Change read(Decoder in, Mirror mirror) {
    Change change = new Change(mirror, in.getInt(), in.getInt(), in.getInt());
    if (mirror.depth >= Protocol.MAX_DEPTH) {
      change.refusal = ConversionErrors.tooDeep();
    }
    for (int at = change.start; at < change.end; at++) {
      readItem(in, change, at);
    }
    return change;
  }

  private void readItem(Decoder in, Change change, int at) {
    int tag = in.getTag();
    switch (Decoder.formOf(tag)) {
      case Form.KEPT -> change.keep(at, in.getInt());
      case Form.MIRROR -> change.add(at, readNested(in, Decoder.indexOf(tag), change, at));
      case Form.MOVED -> {
        Mirror source = mirrors.get(in.getInt());
        int position = in.getInt();
        if (!source.isStale && source.codec.sharesItems()) {
          change.noteMoved(at, source.snapshot[position]);
        }
        readItem(in, change, at);
      }
      case Form.REFUSED -> {
        change.refusal = new ConversionException(in.getText());
        change.add(at, new Object());
      }
      default -> {
        Object item = change.mirror.codec.readItem(in, tag);
        if (change.mirror.codec.valueOf(item) instanceof Link link) {
          nestedLinks.add(link);
          item = link.originalOrCopy();
        }
        change.add(at, item);
      }
    }
  }

  private Object readNested(Decoder in, int index, Change holder, int at) {
    int number = in.getInt();
    if (number >= firstNew) {
      holder.newCollections.add(number);
    }
    if (number < mirrors.size()) {
      return mirrors.get(number).original;
    }
    Mirror made = mirrors.addFromPython(holder.mirror.codec.nested(index));
    made.depth = holder.mirror.depth + 1;
    made.holder = holder.mirror;
    if (!holder.mirror.isStale) {
      made.elementTypes = ElementTypes.replacing(made, holder.replaced(at));
    }
    return made.original;
  }

  /**
   * Has {@code write} make every change that can be made, and gives the first failure of those that
   * it returns.
   */
  @Nullable RuntimeException apply(Function<Change, @Nullable RuntimeException> write) {
    // Element types are read from the snapshots, so this comes before any is replaced.
    for (Change change : all) {
      try {
        if (!change.mirror.isStale && change.refusal == null) {
          change.mirror.codec.adapt(change, ElementTypes.of(change.mirror));
        }
      } catch (RuntimeException e) {
        change.refusal = e;
      }
    }
    RuntimeException first = null;
    RuntimeException brokenNewCollection = null;
    // New collections come last, and are filled before one of Java's own holds them.
    for (int i = all.size() - 1; i >= 0; i--) {
      Change change = all.get(i);
      if (!change.newCollections.isEmpty() && change.refusal == null) {
        change.refusal = brokenNewCollection;
      }
      RuntimeException failure = write.apply(change);
      if (change.mirror.number < firstNew) {
        first = failure != null ? failure : first;
      } else if (change.refusal != null) {
        brokenNewCollection = change.refusal;
      }
    }
    return first;
  }

  /** The numbers of the new collections that have got into one of Java's own. */
  BitSet newInJava() {
    Map<Integer, Change> ofNew = new HashMap<>();
    Deque<Integer> pending = new ArrayDeque<>();
    for (Change change : all) {
      if (change.mirror.number >= firstNew) {
        ofNew.put(change.mirror.number, change);
      } else if (change.outcome == Change.Outcome.APPLIED
          || change.outcome == Change.Outcome.CONFLICTING) {
        pending.addAll(change.newCollections);
      }
    }
    BitSet found = new BitSet();
    for (Integer number; (number = pending.poll()) != null; ) {
      found.set(number);
      Change contents = ofNew.remove(number);
      pending.addAll(contents == null ? List.of() : contents.newCollections);
    }
    return found;
  }
}
