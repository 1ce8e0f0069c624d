package dev.skipprflink.sql.ops.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.functions.SqlFunctionUtils;

/** What generated code calls where Flink has no text function that means what DataFusion's does. */
public final class Texts {
  /** The most that padding or repeating may ask for, so that one row cannot take all memory. */
  private static final int MAX_SIZE = 1_000_000;

  private Texts() {}

  public static boolean fail(StringData cause) {
    throw new RowFailure(cause.toString());
  }

  public static int length(long length) {
    if (length < 0) {
      throw new RowFailure("the length " + length + " is negative");
    }
    return Numbers.toInt(length);
  }

  public static int size(long size) {
    if (size > MAX_SIZE) {
      throw new RowFailure("the size " + size + " is more than " + MAX_SIZE);
    }
    return (int) Math.max(size, 0);
  }

  public static boolean parseBoolean(StringData text) {
    return switch (text.toString().strip().toLowerCase(Locale.ROOT)) {
      case "true", "t", "yes", "y", "on", "1" -> true;
      case "false", "f", "no", "n", "off", "0" -> false;
      default -> throw RowFailure.notA(text, "true or false");
    };
  }

  public static StringData decode(byte[] bytes) {
    try {
      return StringData.fromString(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      throw new RowFailure("the bytes are not UTF-8 text");
    }
  }

  /** Flink's follows the machine's language. */
  public static StringData upper(StringData text) {
    return StringData.fromString(text.toString().toUpperCase(Locale.ROOT));
  }

  public static StringData lower(StringData text) {
    return StringData.fromString(text.toString().toLowerCase(Locale.ROOT));
  }

  public static long octetLength(StringData text) {
    return text.toBytes().length;
  }

  public static long ascii(StringData text) {
    return text.toString().codePoints().findFirst().orElse(0);
  }

  public static StringData chr(int code) {
    if (!Character.isValidCodePoint(code) || Character.getType(code) == Character.SURROGATE) {
      throw RowFailure.notA(code, "the number of a character");
    }
    return StringData.fromString(Character.toString(code));
  }

  /** Counts characters, where Flink's counts halves of those beyond the first 65,536. */
  public static StringData pad(StringData text, int size, StringData padding, boolean left) {
    int[] characters = text.toString().codePoints().limit(size).toArray();
    int[] fill = padding.toString().codePoints().toArray();
    StringBuilder added = new StringBuilder();
    for (int i = 0; fill.length > 0 && i < size - characters.length; i++) {
      added.appendCodePoint(fill[i % fill.length]);
    }
    return StringData.fromString(
        added
            .insert(left ? added.length() : 0, new String(characters, 0, characters.length))
            .toString());
  }

  public static StringData splitPart(StringData text, StringData delimiter, int position) {
    if (position == 0) {
      throw new RowFailure("split_part counts from 1, or from -1 at the end");
    }
    String whole = text.toString();
    String separator = delimiter.toString();
    List<String> parts = new ArrayList<>();
    int from = 0;
    for (int to;
        !separator.isEmpty() && (to = whole.indexOf(separator, from)) >= 0;
        from = to + separator.length()) {
      parts.add(whole.substring(from, to));
    }
    parts.add(whole.substring(from));
    int index = position > 0 ? position - 1 : parts.size() + position;
    return StringData.fromString(index >= 0 && index < parts.size() ? parts.get(index) : "");
  }

  /** The regular expression that matches what a pattern of LIKE does. */
  public static StringData likeRegex(StringData pattern, StringData escape, boolean ignoreCase) {
    StringBuilder regex = new StringBuilder(ignoreCase ? "(?siu)\\A" : "(?s)\\A");
    int[] characters = pattern.toString().codePoints().toArray();
    // Each run between two % is taken at its first match, for good, so that matching never
    // explodes.
    int runStart = -1;
    int at = 0;
    while (at < characters.length) {
      int c = characters[at++];
      if (at < characters.length && Character.toString(c).equals(escape.toString())) {
        regex.append("\\x{").append(Integer.toHexString(characters[at++])).append('}');
      } else if (c == '%') {
        if (runStart >= 0) {
          regex.insert(runStart, "(?>").append(')');
        }
        runStart = regex.length();
        regex.append(".*?");
      } else {
        regex.append(c == '_' ? "." : "\\x{" + Integer.toHexString(c) + "}");
      }
    }
    return StringData.fromString(regex.append("\\z").toString());
  }

  public static StringData withFlags(StringData regex, StringData flags) {
    String letters = flags.toString().replace("g", "");
    for (int i = 0; i < letters.length(); i++) {
      char flag = letters.charAt(i);
      if ("ims".indexOf(flag) < 0) {
        throw RowFailure.notA(flag, "one of the flags i, m, s and g");
      }
    }
    return letters.isEmpty() ? regex : StringData.fromString("(?u" + letters + ")" + regex);
  }

  public static boolean finds(StringData text, StringData regex) {
    return matcher(text, regex).find();
  }

  /** Replaces the first match, or with the flag g all. A group is {@code \1} or {@code $1}. */
  public static StringData replace(
      StringData text, StringData regex, StringData replacement, StringData flags) {
    Matcher matcher = matcher(text, withFlags(regex, flags));
    String with = replacement.toString();
    if (with.indexOf('\\') >= 0 || with.indexOf('$') >= 0) {
      with =
          with.replaceAll("\\$\\{(\\d)}|\\\\(\\d)", "\\$$1$2")
              .replaceAll("\\\\|\\$(?![\\d{])", "\\\\$0");
    }
    return StringData.fromString(
        flags.toString().contains("g") ? matcher.replaceAll(with) : matcher.replaceFirst(with));
  }

  private static Matcher matcher(StringData text, StringData regex) {
    Matcher matcher = SqlFunctionUtils.getRegexpMatcher(text, regex);
    if (matcher == null) {
      throw RowFailure.notA(regex, "a regular expression");
    }
    return matcher;
  }
}
