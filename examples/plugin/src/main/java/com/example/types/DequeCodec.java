package com.example.types;

import dev.jynx.CollectionCodec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/** Java's {@link Deque}, which Python gets as a {@code collections.deque}. */
final class DequeCodec implements CollectionCodec<Deque<Object>> {
  @Override
  public Deque<Object> create() {
    return new ArrayDeque<>();
  }

  @Override
  public Collection<?> items(Deque<Object> deque) {
    return deque;
  }

  @Override
  public void replace(Deque<Object> deque, int start, int end, List<Object> items) {
    List<Object> after = new ArrayList<>();
    while (deque.size() > end) {
      after.add(deque.removeLast());
    }
    Collections.reverse(after);
    while (deque.size() > start) {
      deque.removeLast();
    }
    deque.addAll(items);
    deque.addAll(after);
  }
}
