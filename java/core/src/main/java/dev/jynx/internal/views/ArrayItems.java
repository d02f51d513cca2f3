package dev.jynx.internal.views;

import dev.jynx.internal.wire.Natives;
import dev.jynx.internal.wire.Remote;
import java.lang.reflect.Array;

/** An array of primitives, as a worker's copy is made from it. */
final class ArrayItems implements Remote.Items {
  private final Object array;
  private final Element element;

  ArrayItems(Object array) {
    this.array = array;
    element = Element.ofArray(array);
  }

  @Override
  public int count() {
    return Array.getLength(array);
  }

  @Override
  public int itemBytes() {
    return element.bytes;
  }

  @Override
  public void read(long firstByte, long address, long bytes) {
    Natives.readArray(array, firstByte, address, bytes);
  }

  @Override
  public void write(int first, int count, long address) {
    Natives.writeArray(array, element.number(), first, count, address);
  }
}
