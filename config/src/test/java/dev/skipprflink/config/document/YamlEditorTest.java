package dev.skipprflink.config.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlEditorTest {
  private static final Pattern NOTE = Pattern.compile("# note \\d+: \\{it's}");
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "plain",
          "no",
          "007",
          "1e3",
          "null",
          "~",
          "a: b",
          "a #b",
          "#",
          "a:",
          "- x",
          "*x",
          "&x",
          "!x",
          "{",
          "[a, b]",
          "it's",
          "\"",
          "\\",
          "C:\\logs",
          "a\nb\n",
          "\r\t\0",
          "${NAME}",
          "é😀",
          "\uFEFF\u00a0\u0085\u2028",
          "“curly”",
          "http://h:1/?a=b&c=%20",
          "---",
          "|",
          "\ud800",
          "logs/**/*.json");

  @Test
  void anyChangeToAnyLayoutReadsBackAndKeepsEveryComment() throws SyntaxException {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      String before = new RandomYaml(random).document();
      Map<String, Object> wanted = new LinkedHashMap<>();
      if (YamlEditor.read(before) instanceof Map<?, ?> root) {
        wanted.putAll(changed(root, random));
      }
      wanted.put("new", value(random, 0));
      String lineEnd = seed % 3 == 0 ? "\r\n" : "\n";

      Optional<SavedText> saved =
          YamlEditor.rewrite(SavedText.of(before.replace("\n", lineEnd).getBytes(UTF_8)), wanted);

      assertThat(saved).as("seed %d:\n%s\n%s", seed, before, wanted).isPresent();
      String after = TextFile.decode(saved.get().bytes()).text();
      assertThat(loaded(YamlReader.read(after))).as("seed %d", seed).isEqualTo(untyped(wanted));
      assertThat(notes(after))
          .as("seed %d:\n%s\n=>\n%s", seed, before, after)
          .isEqualTo(notes(before));
      if (before.contains("\n")) {
        assertThat(new String(saved.get().bytes(), UTF_8)).isEqualTo(after.replace("\n", lineEnd));
      }
    }
  }

  @Test
  void anyTextReadsBackInAnyQuotingAndEncoding() throws SyntaxException {
    for (String layout :
        List.of("k: x", "k: 'x'", "k: \"x\"", "{k: x}", "k: |\n x\n", "k: x # é")) {
      for (String text : TEXTS) {
        Map<String, Object> wanted = Map.of("k", text, text + "s", List.of(text));
        SavedText saved =
            YamlEditor.rewrite(SavedText.of(layout.getBytes(TextFile.FALLBACK)), wanted)
                .orElseThrow();
        assertThat(loaded(YamlReader.read(TextFile.decode(saved.bytes()).text())))
            .isEqualTo(wanted);
      }
    }
  }

  /** Each row has the text, what it is to mean, and the result; a semicolon ends a line. */
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a:   'x'   # why;b: "y"; => {a: p, b: q} => a:   'p'   # why;b: "q";
          a:;    b: x;    # c: y;;# next;d: x => {a: {b: x, e: {f: g}}, d: x} => a:;    b: x;    # c: y;    e:;        f: g;;# next;d: x
          a: x;;b: x; => {a: x, b: x, c: {d: 'no'}} => a: x;;b: x;;c:;  d: "no";
          a: {b: x}  # why; => {a: {b: x, c: [p, 1]}} => a: {b: x, c: [p, 1]}  # why;
          a:;  b: {p: x}; => {a: {b: {p: x}, c: {p: z}}} => a:;  b: {p: x};  c: {p: z};
          a: {}  # none; => {a: {b: x}} => a:  # none;  b: x;
          a:;- x  # first;b: x; => {a: [p, q], b: x} => a:;  # first;- p;- q;b: x;
          a: x;b: x  # old;c: x;d: x; => {a: x, d: x} => a: x;# old;d: x;
          `# only a note` => {a: x} => `# only a note;a: x;`
          a: &s {p: x};b: *s; => {a: {p: z}, b: {p: z}} => a: &s {p: z};b: *s;
          a: &s {p: x};b: *s; => {a: {p: z}, b: {p: x}} => a: &s {p: z};b: {p: x};
          a: &s {p: x};b: *s; => {a: {p: x}, b: {p: z}} => a: &s {p: x};b: {p: z};
          a: &s {p: x};b:;  <<: *s; => {a: {p: z}, b: {p: x}} => a: &s {p: z};b:;  <<: *s;  p: x;
          """)
  void onlyWhatChangesIsTouched(String before, String meaning, String after)
      throws SyntaxException {
    Map<String, Object> wanted = new LinkedHashMap<>();
    ((Map<?, ?>) YamlEditor.read(meaning)).forEach((key, value) -> wanted.put((String) key, value));

    assertThat(
            YamlEditor.rewrite(SavedText.of(before.replace(';', '\n').getBytes(UTF_8)), wanted)
                .map(SavedText::text))
        .contains(after.replace(';', '\n'));
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "UTF-16LE, false",
    "windows-1252, false"
  })
  void theEncodingAndLineEndsStay(Charset charset, boolean marked) throws SyntaxException {
    String mark = marked ? "\uFEFF" : "";
    SavedText before = SavedText.of((mark + "a: x\r\n# é\nb: x\r\n").getBytes(charset));

    assertThat(YamlEditor.rewrite(before, Map.of("b", "x", "c", "z")).orElseThrow().bytes())
        .isEqualTo((mark + "# é\nb: x\r\nc: z\r\n").getBytes(charset));
  }

  private static Map<String, Object> changed(Map<?, ?> map, Random random) {
    Map<String, Object> changed = new LinkedHashMap<>();
    map.forEach(
        (key, value) -> {
          if (random.nextInt(10) > 0) {
            changed.put((String) key, changedValue(value, random));
          }
        });
    if (random.nextInt(5) == 0) {
      changed.put(TEXTS.get(random.nextInt(TEXTS.size())) + "k", value(random, 0));
    }
    return changed;
  }

  private static Object changedValue(Object value, Random random) {
    if (random.nextInt(7) == 0) {
      return value(random, 0);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(item -> changedValue(item, random)).toList();
    }
    return value instanceof Map<?, ?> map ? changed(map, random) : value;
  }

  private static Object value(Random random, int depth) {
    return switch (random.nextInt(depth < 2 ? 7 : 4)) {
      case 0 -> new Bare("12");
      case 4 -> List.of(value(random, depth + 1), value(random, depth + 1));
      case 5 -> Map.of("a", value(random, depth + 1));
      case 6 -> Map.of();
      default -> TEXTS.get(random.nextInt(TEXTS.size()));
    };
  }

  private static List<String> notes(String text) {
    return NOTE.matcher(text).results().map(match -> match.group()).sorted().toList();
  }

  private static Object loaded(Node node) {
    if (node instanceof Node.Mapping mapping) {
      return mapping.members().stream()
          .collect(Collectors.toMap(Node.Member::key, member -> loaded(member.value())));
    }
    if (node instanceof Node.Sequence sequence) {
      return sequence.items().stream().map(YamlEditorTest::loaded).toList();
    }
    return node instanceof Node.Scalar scalar ? scalar.text() : Bare.NULL;
  }

  private static Object untyped(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .collect(Collectors.toMap(Map.Entry::getKey, member -> untyped(member.getValue())));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(YamlEditorTest::untyped).toList();
    }
    return value instanceof Bare bare && !bare.equals(Bare.NULL) ? bare.text() : value;
  }
}
