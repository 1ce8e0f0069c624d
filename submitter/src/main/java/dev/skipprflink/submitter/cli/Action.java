package dev.skipprflink.submitter.cli;

/** A command, with its own flags parsed. */
interface Action {
  /** Returns the exit code. */
  int run(Invocation invocation);

  /** Whether the config must load before the command runs. */
  default boolean needsConfig() {
    return true;
  }

  /** What stands before the message of a failure. */
  default String failurePrefix() {
    return "[skippr] ";
  }
}
