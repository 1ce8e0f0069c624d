package dev.skipprflink.connector.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import dev.skipprflink.job.decode.Lines;
import java.io.IOException;
import java.nio.channels.FileChannel;

/** Tells a last line that merely lacks its newline from one that is still being written. */
final class LastLine {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int BLOCK_BYTES = 64 << 10;

  private LastLine() {}

  /** The file's size, or where its last line starts if that is the first part of a JSON value. */
  static long endOfFinishedLines(FileChannel channel, long size) throws IOException {
    if (FileBytes.read(channel, size - 1, size)[0] == '\n') {
      return size;
    }
    long start = startOfLastLine(channel, size);
    return size - start <= Lines.MAX_LINE_BYTES && isOpen(FileBytes.read(channel, start, size))
        ? start
        : size;
  }

  private static long startOfLastLine(FileChannel channel, long size) throws IOException {
    long end = size;
    while (end > 0 && size - end <= Lines.MAX_LINE_BYTES) {
      long from = Math.max(0, end - BLOCK_BYTES);
      int after = FileBytes.afterLastNewline(FileBytes.read(channel, from, end));
      if (after >= 0) {
        return from + after;
      }
      end = from;
    }
    return end;
  }

  private static boolean isOpen(byte[] line) throws IOException {
    try (JsonParser parser = JSON.createNonBlockingByteArrayParser()) {
      ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(line, 0, line.length);
      JsonToken token;
      do {
        token = parser.nextToken();
      } while (token != JsonToken.NOT_AVAILABLE);
      return !parser.getParsingContext().inRoot();
    } catch (JsonProcessingException e) {
      return false; // No more bytes can mend it.
    }
  }
}
