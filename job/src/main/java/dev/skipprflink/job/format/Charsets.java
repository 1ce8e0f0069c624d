package dev.skipprflink.job.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Tells the character set of text from its first bytes. */
final class Charsets {
  private static final int TESTED_BYTES = 1024;

  private Charsets() {}

  /** By its BOM, else the {@code encoding} key, else the zeros that UTF-16 has in ASCII text. */
  static Optional<Charset> find(Window window, String declared) throws IOException {
    if (window.startsWith(0xEF, 0xBB, 0xBF)) {
      return Optional.of(UTF_8);
    } else if (window.startsWith(0xFF, 0xFE, 0, 0) || window.startsWith(0, 0, 0xFE, 0xFF)) {
      return Optional.of(Charset.forName("UTF-32"));
    } else if (window.startsWith(0xFF, 0xFE) || window.startsWith(0xFE, 0xFF)) {
      return Optional.of(StandardCharsets.UTF_16);
    }
    Optional<Charset> key =
        Optional.of(declared).filter(name -> !name.isEmpty()).map(Charset::forName);
    // The name UTF-16 leaves the order of the bytes open.
    return key.isEmpty() || key.get().equals(StandardCharsets.UTF_16)
        ? byZeros(window).or(() -> key)
        : key;
  }

  private static Optional<Charset> byZeros(Window window) throws IOException {
    window.reaches(2);
    int units = Math.min(window.length(), TESTED_BYTES) / 2;
    int[] ascii = new int[2];
    for (int i = 0; i < 2 * units; i++) {
      byte value = window.bytes()[window.start() + i];
      boolean printable = value >= ' ' || Bytes.isBlank(value);
      ascii[i % 2] += printable && window.bytes()[window.start() + (i ^ 1)] == 0 ? 1 : 0;
    }
    int most = Math.max(ascii[0], ascii[1]);
    if (most <= units / 5 || Math.min(ascii[0], ascii[1]) > most / 8) {
      return Optional.empty();
    }
    return Optional.of(most == ascii[0] ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE);
  }
}
