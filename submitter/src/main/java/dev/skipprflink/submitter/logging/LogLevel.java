package dev.skipprflink.submitter.logging;

import ch.qos.logback.classic.Level;

/** The values of {@code --log}. Flink and the other libraries stay one step quieter than we do. */
public enum LogLevel {
  TRACE,
  DEBUG,
  INFO,
  WARN,
  ERROR;

  Level ours() {
    return Level.toLevel(name());
  }

  Level libraries() {
    return switch (this) {
      case TRACE -> Level.DEBUG;
      case DEBUG -> Level.INFO;
      case INFO, WARN, ERROR -> Level.OFF;
    };
  }
}
