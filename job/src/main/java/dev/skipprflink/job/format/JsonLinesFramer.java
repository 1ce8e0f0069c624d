package dev.skipprflink.job.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/** Frames JSON Lines, without looking inside any line but an unended last one. */
final class JsonLinesFramer extends LineFramer {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

  private final long resume;

  /** No line ends before this offset. */
  private long searched;

  JsonLinesFramer(Window window, long resume) {
    super(window, JsonLayout.LINES);
    this.resume = resume;
  }

  @Override
  Optional<Lines> wholeLines() {
    window.skipTo(resume);
    byte[] bytes = window.bytes();
    int floor = window.start() + (int) Math.max(0, searched - window.offset());
    searched = window.offset() + window.length();
    for (int at = window.end(); at > floor; at--) {
      if (bytes[at - 1] == '\n') {
        return takeUpTo(at);
      }
    }
    return Optional.empty();
  }

  @Override
  int afterLine() {
    int at = Bytes.next('\n', window.bytes(), window.start(), window.end());
    return at < window.end() ? at + 1 : -1;
  }

  /** It is, unless it is the first part of a JSON value. */
  @Override
  boolean isComplete(Ending ending) {
    if (window.bytes()[window.end() - 1] == 0) {
      return false; // Room that a writer has set aside.
    }
    byte[] line = Arrays.copyOfRange(window.bytes(), window.start(), window.end());
    for (int i = 0; i < line.length; i++) {
      line[i] = line[i] < 0 ? (byte) ' ' : line[i]; // The character set does not matter here.
    }
    try (JsonParser parser = JSON.createNonBlockingByteArrayParser()) {
      ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(line, 0, line.length);
      JsonToken token;
      do {
        token = parser.nextToken();
      } while (token != JsonToken.NOT_AVAILABLE);
      return parser.getParsingContext().inRoot();
    } catch (IOException e) {
      return true; // No more bytes can mend it.
    }
  }
}
