package dev.skipprflink.job.decode;

import java.util.Arrays;

/**
 * Whole records of a source, as UTF-8. Lines end in LF or CRLF; the last may have no ending. Once
 * handed on, the bytes must not change.
 *
 * @param sourceUri where the lines came from, for deadletters
 * @param offsetKey the key of the source position that covers them
 * @param offset the place of {@code bytes[0]} in the source. At zero, a UTF-8 BOM may come first.
 * @param length how much of {@code bytes} is in use
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on, never compared; a copy would cost speed.
public record Lines(
    String sourceUri, String offsetKey, long offset, byte[] bytes, int length, Layout layout) {
  public static final int MAX_LINE_BYTES = 64 << 20;

  /** A copy of some of the bytes, which lie at {@code partOffset} in the source. */
  public Lines part(int index, int partLength, long partOffset) {
    return new Lines(
        sourceUri,
        offsetKey,
        partOffset,
        Arrays.copyOfRange(bytes, index, index + partLength),
        partLength,
        layout);
  }
}
