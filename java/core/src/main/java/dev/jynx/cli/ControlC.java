package dev.jynx.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Turns the first Ctrl-C of a call into {@code KeyboardInterrupt}, and the second into an exit. */
final class ControlC implements Runnable {
  /** What a shell reports for a process that SIGINT ended. */
  static final int EXIT_STATUS = 130;

  private final Thread thread = Thread.currentThread();
  private boolean isArmed;
  private boolean wasPressed;

  private ControlC() {}

  /** Takes over SIGINT for the calling thread. */
  static ControlC install() {
    ControlC handler = new ControlC();
    try {
      // By reflection, because javac's warning about sun.misc cannot be turned off.
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(handler);
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("INT"),
              MethodHandleProxies.asInterfaceInstance(
                  handlerType, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException unavailable) {
      // Without jdk.unsupported, or under -Xrs, Ctrl-C ends the JVM as it does any other.
    }
    return handler;
  }

  synchronized void arm() {
    isArmed = true;
    wasPressed = false;
  }

  synchronized void disarm() {
    isArmed = false;
    Thread.interrupted();
  }

  @Override
  public void run() {
    if (interruptOrGiveUp()) {
      System.exit(EXIT_STATUS);
    }
  }

  private synchronized boolean interruptOrGiveUp() {
    if (isArmed && !wasPressed) {
      wasPressed = true;
      thread.interrupt();
      return false;
    }
    return isArmed;
  }
}
