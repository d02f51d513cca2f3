package dev.jynx.internal.worker;

import dev.jynx.internal.start.Platform;
import dev.jynx.internal.wire.Pipes;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/**
 * Reads a worker's error output. It picks out the worker's notices, passes the rest on to {@code
 * System.err}, and keeps the end of that.
 */
final class Listener implements Runnable {
  /** It has room for the stacks of some hundred threads. */
  private static final int KEPT_BYTES = 256 << 10;

  private final Blocks blocks;
  private final DataInputStream errors;
  private final Heeder heeder;
  private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

  /** Set once Jynx has the worker print its stacks, which are for an exception. */
  volatile boolean isQuiet;

  interface Heeder {
    void heed(int notice, int lane, long first, long second, String text);
  }

  /** Unlike {@code available}, it tells when a block is used up without a system call. */
  private static final class Blocks extends BufferedInputStream {
    Blocks(InputStream pipe) {
      super(pipe);
    }

    boolean isUsedUp() {
      return pos == count;
    }
  }

  Listener(InputStream pipe, Heeder heeder) {
    blocks = new Blocks(pipe);
    errors = new DataInputStream(blocks);
    this.heeder = heeder;
  }

  /** Returns at the end of the stream. After a failure it can be run again. */
  @Override
  public void run() {
    try {
      for (int matched = 0, next; (next = errors.read()) >= 0; ) {
        if (next != markAt(matched)) {
          for (int at = 0; at < matched; at++) {
            pending.write(markAt(at));
          }
          matched = 0;
        }
        if (next != markAt(matched)) {
          pending.write(next);
        } else if (++matched == Long.BYTES) {
          matched = 0;
          passOn();
          readNotice();
        }
        if (blocks.isUsedUp()) {
          passOn();
        }
      }
    } catch (IOException closed) {
      // The worker has ended.
    }
    passOn();
  }

  private static int markAt(int position) {
    return (int) (Pipes.NOTICE_MARK >>> (Long.SIZE - Byte.SIZE * (position + 1))) & 0xff;
  }

  private void readNotice() throws IOException {
    int notice = errors.readInt();
    int lane = errors.readInt();
    long first = errors.readLong();
    long second = errors.readLong();
    int length = errors.readUnsignedShort();
    String text = length == 0 ? "" : new String(errors.readNBytes(length), StandardCharsets.UTF_8);
    heeder.heed(notice, lane, first, second, text);
  }

  private void passOn() {
    if (pending.size() == 0) {
      return;
    }
    byte[] bytes = pending.toByteArray();
    pending.reset();
    synchronized (kept) {
      if (kept.size() > 2 * KEPT_BYTES) {
        byte[] all = kept.toByteArray();
        kept.reset();
        kept.write(all, all.length - KEPT_BYTES, KEPT_BYTES);
      }
      kept.writeBytes(bytes);
    }
    if (!isQuiet) {
      System.err.write(bytes, 0, bytes.length);
      System.err.flush();
    }
  }

  /** The end of what has been printed. */
  String output() {
    return Platform.decode(kept.toByteArray());
  }
}
