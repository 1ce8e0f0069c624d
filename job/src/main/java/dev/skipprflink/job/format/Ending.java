package dev.skipprflink.job.format;

/** How sure it is that the bytes at hand are all that there will be. */
public enum Ending {
  /** More may come. Only a record that shows its own end is read. */
  GROWING,
  /** More is unlikely. A last CSV line is read too, if it lacks nothing but its newline. */
  QUIET,
  /** Nothing more will come. What is unfinished becomes a deadletter. */
  FINISHED
}
