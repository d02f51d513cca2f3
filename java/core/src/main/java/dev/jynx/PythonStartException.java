package dev.jynx;

/** Python could not be started. The message says what was tried and what to do. */
public class PythonStartException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * Creates the exception.
   *
   * @param message what was tried and what to do
   */
  public PythonStartException(String message) {
    super(message);
  }

  /**
   * Creates the exception with the failure that led to it.
   *
   * @param message what was tried and what to do
   * @param cause the underlying failure
   */
  public PythonStartException(String message, Throwable cause) {
    super(message, cause);
  }
}
