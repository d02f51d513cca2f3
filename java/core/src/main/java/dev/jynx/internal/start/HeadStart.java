package dev.jynx.internal.start;

import dev.jynx.internal.Daemons;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What a new JVM can do on another thread while its first Python starts. */
public final class HeadStart implements Runnable {
  /** Enough for the JVM's first compiler. */
  private static final int ROUNDS = 600;

  private static final AtomicBoolean HAS_BEGUN = new AtomicBoolean();

  private final @Nullable ClassLoader loader;

  private HeadStart(@Nullable ClassLoader loader) {
    this.loader = loader;
  }

  public static void begin(@Nullable ClassLoader loader) {
    if (!HAS_BEGUN.getAndSet(true)) {
      Daemons.create("jynx-head-start", new HeadStart(loader)).start();
    }
  }

  @Override
  public void run() {
    // The JVM's first search for a resource opens every module.
    if (loader != null) {
      loader.getResource(PackagedModules.FOLDER);
    }
    compileBufferAccess();
  }

  /** A frame's numbers are not aligned, and until it has compiled these the JVM goes by bytes. */
  private static void compileBufferAccess() {
    ByteBuffer memory = ByteBuffer.allocateDirect(Long.BYTES).order(ByteOrder.nativeOrder());
    for (int i = 0; i < ROUNDS; i++) {
      memory.putLong(0, memory.getLong(0)).putInt(0, memory.getInt(0));
      memory.putShort(0, (short) memory.getChar(0)).put(0, memory.get(0));
    }
  }
}
