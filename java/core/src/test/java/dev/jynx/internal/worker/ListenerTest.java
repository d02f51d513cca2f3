package dev.jynx.internal.worker;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.internal.wire.Pipes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListenerTest {
  /** Gives at most so many bytes for each call, as a pipe does. */
  private static final class Pipe extends ByteArrayInputStream {
    private final int part;
    private int systemCalls;
    private Runnable beforeRead = () -> {};

    Pipe(byte[] bytes, int part) {
      super(bytes);
      this.part = part;
    }

    @Override
    public synchronized int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public synchronized int read(byte[] into, int start, int length) {
      systemCalls++;
      beforeRead.run();
      return super.read(into, start, Math.min(length, part));
    }

    @Override
    public synchronized int available() {
      systemCalls++;
      return 0;
    }
  }

  private final List<String> notices = new ArrayList<>();

  private Listener listenerOf(Pipe pipe) {
    Listener listener =
        new Listener(
            pipe,
            (notice, lane, first, second, text) ->
                notices.add(List.of(notice, lane, first, second, text).toString()));
    listener.isQuiet = true;
    return listener;
  }

  /** A dying worker's stacks are awaited only briefly. */
  @Test
  void outputIsReadInBlocks() {
    String text = "  File \"a.py\", line 1 in f\n".repeat(4000);
    Pipe pipe = new Pipe(text.getBytes(US_ASCII), 4096);
    Listener listener = listenerOf(pipe);
    listener.run();

    assertEquals(text, listener.output());
    assertTrue(pipe.systemCalls < 100, pipe.systemCalls + " calls");
  }

  @Test
  void outputIsPassedOnBeforeMoreIsAwaited() {
    Pipe pipe = new Pipe("abcdef".getBytes(US_ASCII), 3);
    Listener listener = listenerOf(pipe);
    List<String> seen = new ArrayList<>();
    pipe.beforeRead = () -> seen.add(listener.output());
    listener.run();

    assertEquals(List.of("", "abc", "abcdef"), seen);
  }

  @Test
  void aNoticeIsPickedOutWhereverThePipeCutsIt() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeBytes("before ");
    out.writeLong(Pipes.NOTICE_MARK);
    out.writeInt(1);
    out.writeInt(2);
    out.writeLong(3);
    out.writeLong(4);
    out.writeUTF("text");
    out.writeBytes("after");

    for (int part = 1; part <= bytes.size(); part++) {
      notices.clear();
      Listener listener = listenerOf(new Pipe(bytes.toByteArray(), part));
      listener.run();
      assertEquals(List.of("[1, 2, 3, 4, text]"), notices);
      assertEquals("before after", listener.output());
    }
  }
}
