package dev.jynx.buildsupport;

/** A fault of the project or of the machine. The message tells the user what to do. */
public final class BuildFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  BuildFailure(String message) {
    super(message);
  }

  BuildFailure(String message, Throwable cause) {
    super(message, cause);
  }
}
