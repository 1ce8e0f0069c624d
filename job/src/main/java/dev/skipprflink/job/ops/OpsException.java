package dev.skipprflink.job.ops;

/** An op cannot compile. The message is for users, and points at the op and the place within it. */
public final class OpsException extends Exception {
  private static final long serialVersionUID = 1L;

  public OpsException(String message, Throwable cause) {
    super(message, cause);
  }
}
