package dev.skipprflink.sql.serve.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.BadRequestException;

/**
 * A part of a listing. Its token is the last name given, where Iceberg's handlers count, and so
 * would skip a name whenever an earlier one is dropped between two pages.
 *
 * @param nextToken null on the last page
 */
record Page<T>(List<T> items, String nextToken) {
  private static final int DEFAULT_SIZE = 1_000;

  /** {@code all} is sorted by its text. A request with no token, even an empty one, gets it all. */
  static <T> Page<T> of(List<T> all, Request request) {
    Optional<String> token = request.parameter("pageToken");
    int size = request.parameter("pageSize").map(Page::size).orElse(DEFAULT_SIZE);
    if (token.isEmpty()) {
      return new Page<>(all, null);
    }
    if (!token.get().matches("\\p{XDigit}*") || token.get().length() % 2 != 0) {
      throw new BadRequestException("The pageToken is not one that this server gave.");
    }
    String last = new String(HexFormat.of().parseHex(token.get()), UTF_8);
    List<T> rest = all.stream().filter(item -> item.toString().compareTo(last) > 0).toList();
    return rest.size() <= size
        ? new Page<>(rest, null)
        : new Page<>(
            rest.subList(0, size),
            HexFormat.of().formatHex(rest.get(size - 1).toString().getBytes(UTF_8)));
  }

  private static int size(String text) {
    if (!text.matches("[1-9]\\d{0,17}")) {
      throw new BadRequestException("pageSize takes a number from 1 up, not '%s'.", text);
    }
    return (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE);
  }
}
