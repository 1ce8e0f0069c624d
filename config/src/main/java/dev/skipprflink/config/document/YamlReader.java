package dev.skipprflink.config.document;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Reads YAML, and names the cause when it cannot. */
final class YamlReader {
  /** Each repair parses the text again. */
  private static final int MAX_TAB_REPAIRS = 100;

  private static final String TAB = "(TAB)";
  private static final String INDENTATION = "check the indentation, and the quotes in this line";
  private static final List<Causes.Known> CAUSES =
      List.of(
          new Causes.Known(TAB, "YAML does not allow a tab here; use spaces"),
          new Causes.Known("escape", Causes.BACKSLASH),
          new Causes.Known("quoted scalar", "a quote is never closed"),
          new Causes.Known(
              "could not find expected ':'", "a key needs a colon and a space after it"),
          new Causes.Known(
              "mapping values are not allowed",
              "check the indentation, and that the line before has a space after its colon; quote a value that holds ': '"),
          new Causes.Known(
              "while scanning",
              "a value that starts with a symbol such as @, %, *, & or ! needs quotes"),
          new Causes.Known(
              "while parsing a flow",
              "a comma or closing bracket is missing, or a value inside { } or [ ] needs quotes, as \"${NAME}\" does"),
          new Causes.Known("while parsing a block", INDENTATION),
          new Causes.Known("not allowed here", INDENTATION),
          new Causes.Known("<document start>", INDENTATION));

  private YamlReader() {}

  /** Makes something of the parser's events. The source is in code points, as marks count them. */
  interface Builder<T> {
    T build(Parser parser, int[] source) throws SyntaxException;
  }

  static Node read(String text) throws SyntaxException {
    return read(text, (parser, source) -> new YamlTreeBuilder(parser, source).document());
  }

  static <T> T read(String text, Builder<T> builder) throws SyntaxException {
    int[] source = text.codePoints().toArray();
    for (int repairs = 0; ; repairs++) {
      try {
        return builder.build(parser(source), source);
      } catch (MarkedYamlEngineException e) {
        Mark at = e.getProblemMark().orElseThrow();
        boolean repaired =
            repairs < MAX_TAB_REPAIRS
                && e.getProblem().contains(TAB)
                && replaceSeparatingTabs(source, at);
        if (!repaired) {
          throw explained(e, text);
        }
      } catch (ReaderException e) {
        int line = (int) text.substring(0, text.indexOf(e.getCodePoint()) + 1).lines().count();
        throw new SyntaxException(line, "not valid YAML: the line has a control character");
      } catch (YamlEngineException | IllegalArgumentException e) {
        throw new SyntaxException(0, "not valid YAML: check its directives and backslash escapes");
      }
    }
  }

  private static Parser parser(int[] source) {
    String text = new String(source, 0, source.length);
    // With the whole text in one buffer, a long value is not copied again for each kilobyte.
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
    return new ParserImpl(settings, new StreamReader(settings, text));
  }

  /** YAML allows tabs between tokens and on blank lines, but the scanner does not. */
  private static boolean replaceSeparatingTabs(int[] source, Mark at) {
    int start = at.getIndex();
    int end = start;
    while (end < source.length && (source[end] == '\t' || source[end] == ' ')) {
      end++;
    }
    boolean tokenFollows = end < source.length && source[end] != '\n' && source[end] != '#';
    if (tokenFollows && new String(source, start - at.getColumn(), at.getColumn()).isBlank()) {
      return false;
    }
    Arrays.fill(source, start, end, ' ');
    return true;
  }

  private static SyntaxException explained(MarkedYamlEngineException e, String text) {
    String context = String.valueOf(e.getContext());
    // The scanner notices an open quote or a missing colon only later than where it began.
    Optional<Mark> start =
        context.startsWith("while scanning") ? e.getContextMark() : Optional.empty();
    Mark at = start.or(e::getProblemMark).orElseThrow();
    int line = at.getLine() + 1;
    String cause = Causes.of(context + " " + e.getProblem(), Causes.line(text, line), CAUSES);
    return new SyntaxException(
        line, "not valid YAML at column " + (at.getColumn() + 1) + ": " + cause);
  }
}
