package dev.skipprflink.job.decode;

/**
 * Whole lines of a source, as bytes. Lines end in LF or CRLF; the last may have no ending.
 *
 * @param sourceUri where the lines came from, for deadletters
 * @param offsetKey the key of the source position that covers them
 * @param offset the place of {@code bytes[0]} in the source. At zero, a UTF-8 BOM may come first.
 * @param length how much of {@code bytes} is in use
 * @param truncated whether this is only the start of one line that is past {@link #MAX_LINE_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on, never compared; a copy would cost speed.
public record Lines(
    String sourceUri, String offsetKey, long offset, byte[] bytes, int length, boolean truncated) {
  public static final int MAX_LINE_BYTES = 64 << 20;
}
