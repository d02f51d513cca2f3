package dev.jynx.internal;

import dev.jynx.PyObject;

/** Tells Jynx's own stack frames from the application's. */
public final class OwnCode {
  private static final String API = PyObject.class.getPackageName();
  private static final String INTERNAL = OwnCode.class.getPackageName().concat(".");

  private OwnCode() {}

  public static boolean includes(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith(INTERNAL)
        || (name.lastIndexOf('.') == API.length() && name.startsWith(API));
  }
}
