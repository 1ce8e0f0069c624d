package dev.skipprflink.job.io;

/** The innermost cause of a failure, whose message names what went wrong beneath all wrappers. */
public final class RootCause {
  private RootCause() {}

  /** The failure itself, if it has no cause. */
  public static Throwable of(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root;
  }
}
