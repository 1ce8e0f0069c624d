package dev.skipprflink.config.document;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Random YAML in the styles that people mix, with numbered comments, anchors and merge keys. */
final class RandomYaml {
  private static final List<String> SCALARS =
      List.of(
          "a",
          "./x",
          "007",
          "no",
          "'it''s # so'",
          "\"q: \\\" #x\"",
          "~",
          "a#b",
          "é😀",
          "!!str 5",
          "\"two\n            lines\"");

  private final Random random;
  private final int step;
  private final List<String> anchors = new ArrayList<>();
  private final List<String> mapAnchors = new ArrayList<>();
  private int counter;

  RandomYaml(Random random) {
    this.random = random;
    this.step = 1 + random.nextInt(4);
  }

  String document() {
    String body = oneIn(10) ? flow(0, 0, true) : blockMap(0, 0).stripLeading();
    return (oneIn(3) ? comment() + "\n" : "")
        + (oneIn(30) ? "---\n" : (oneIn(5) ? "---\n" : "") + body)
        + pick(List.of("", "\n", "\n\n", "\n" + comment(), "\n...\n"));
  }

  private String blockMap(int indent, int depth) {
    StringBuilder text = new StringBuilder();
    String line = "\n" + " ".repeat(indent);
    if (!mapAnchors.isEmpty() && oneIn(3)) {
      text.append(line).append("<<: *").append(pick(mapAnchors)).append(trailing());
    }
    for (String key : keys(1)) {
      text.append(oneIn(6) ? "\n" : "").append(oneIn(5) ? line + comment() : "");
      text.append(line).append(key).append(':').append(blockValue(indent, depth + 1));
    }
    return text.toString();
  }

  private String blockValue(int indent, int depth) {
    int form = random.nextInt(depth > 2 ? 4 : 8);
    if (form < 2) {
      return " " + flow(indent, depth, false) + trailing();
    }
    String name = oneIn(3) ? "n" + counter++ : "";
    String head = name.isEmpty() ? "" : " &" + name;
    String inner = "\n" + " ".repeat(indent + step);
    String text =
        switch (form) {
          case 2 -> trailing();
          case 3 ->
              " " + pick(List.of("|", ">-", "|+")) + trailing() + inner + "one" + inner + "# two";
          case 4 -> trailing() + blockList(indent + (oneIn(2) ? 0 : step), depth);
          default -> trailing() + blockMap(indent + step, depth);
        };
    define(name, form > 4);
    return head + text;
  }

  private String blockList(int indent, int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(3); i >= 0; i--) {
      text.append('\n').append(" ".repeat(indent)).append("- ");
      text.append(
          oneIn(3)
              ? blockMap(indent + 2, depth).stripLeading()
              : flow(indent, depth, false) + trailing());
    }
    return text.toString();
  }

  private String flow(int indent, int depth, boolean map) {
    if (!map && !anchors.isEmpty() && oneIn(4)) {
      return "*" + pick(anchors) + " ";
    }
    String name = oneIn(4) ? "n" + counter++ : "";
    int form = map ? 0 : random.nextInt(depth > 3 ? 1 : 4) + (depth > 3 ? 2 : 0);
    String text = pick(SCALARS).replace("\n", "\n" + " ".repeat(indent));
    if (form < 2) {
      List<String> parts = new ArrayList<>();
      for (String key : keys(0)) {
        String gap = oneIn(5) ? trailing() + "\n" + " ".repeat(indent + step) : "";
        parts.add(gap + (form == 0 ? key + ": " : "") + flow(indent, depth + 1, false));
      }
      String inner = String.join(", ", parts) + (!parts.isEmpty() && oneIn(6) ? "," : "");
      text = form == 0 ? "{" + inner + "}" : "[" + inner + "]";
    }
    define(name, form == 0);
    return (name.isEmpty() ? "" : "&" + name + " ") + text;
  }

  private void define(String name, boolean map) {
    if (!name.isEmpty()) {
      anchors.add(name);
      if (map) {
        mapAnchors.add(name);
      }
    }
  }

  private List<String> keys(int least) {
    List<String> keys = new ArrayList<>(List.of("a", "b", "'c'", "\"d\"", "7"));
    Collections.shuffle(keys, random);
    return keys.subList(0, least + random.nextInt(3));
  }

  private String trailing() {
    return oneIn(3) ? "  " + comment() : "";
  }

  private String comment() {
    return "# note " + counter++ + ": {it's}";
  }

  private String pick(List<String> options) {
    return options.get(random.nextInt(options.size()));
  }

  private boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }
}
