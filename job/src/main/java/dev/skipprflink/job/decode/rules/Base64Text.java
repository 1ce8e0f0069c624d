package dev.skipprflink.job.decode.rules;

import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;

/** Bytes as text: standard, padded base64. */
public final class Base64Text {
  private Base64Text() {}

  /** Empty unless the bytes would be written as exactly this text again. */
  public static Optional<byte[]> decode(byte[] text) {
    try {
      byte[] bytes = Base64.getDecoder().decode(text);
      return Arrays.equals(Base64.getEncoder().encode(bytes), text)
          ? Optional.of(bytes)
          : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }
}
