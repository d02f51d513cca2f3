package dev.jynx.tests.plugins;

import dev.jynx.CollectionCodec;
import java.util.ArrayList;
import java.util.List;

/** Java's half of {@code fixtures/racks.rs}. It is no {@code Collection}, and drops any surplus. */
class Rack {
  static final int CAPACITY = 4;

  final List<Object> slots = new ArrayList<>();

  Rack(Object... items) {
    slots.addAll(List.of(items));
  }

  static final class Tray extends Rack {}

  static final class Codec implements CollectionCodec<Rack> {
    @Override
    public Rack create() {
      return new Rack();
    }

    @Override
    public List<Object> items(Rack rack) {
      return rack.slots;
    }

    @Override
    public void replace(Rack rack, int start, int end, List<Object> items) {
      rack.slots.subList(start, end).clear();
      rack.slots.addAll(start, items);
      rack.slots.subList(Math.min(CAPACITY, rack.slots.size()), rack.slots.size()).clear();
    }
  }
}
