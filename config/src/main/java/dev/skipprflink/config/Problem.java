package dev.skipprflink.config;

import java.io.Serializable;

/** One thing that is wrong with the configuration. Its text form is one line, safe to print. */
public record Problem(Place place, String message) implements Serializable {
  /** Whether the setting is valid, and only its feature is missing. */
  boolean isUnsupported() {
    return message.contains("not supported yet");
  }

  @Override
  public String toString() {
    return Wording.printable(message + " (" + place + ")");
  }
}
