package dev.skipprflink.sql.ops.plan;

/**
 * An operator or function cannot take its operands. Whoever knows the place makes it a {@link
 * Fault}.
 */
final class Misuse extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Misuse(String problem) {
    super(problem);
  }
}
