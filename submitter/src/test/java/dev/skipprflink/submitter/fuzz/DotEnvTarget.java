package dev.skipprflink.submitter.fuzz;

import dev.skipprflink.config.document.DotEnv;
import dev.skipprflink.config.document.SyntaxException;
import dev.skipprflink.config.document.TextFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Parses a {@code .env} file, and then its variables as written in double quotes. */
final class DotEnvTarget implements Target {
  /** A value may expand to 1 MiB, and Jazzer's hooks allocate for each character that is parsed. */
  private static final int MAX_KEPT = 4096;

  @Override
  public List<byte[]> seeds() {
    return Target.texts(
        "# A comment\nA=1\nexport B = two words # and more\nexport A\nC=\n",
        "\uFEFFA='one\r\ntwo'\r\nB=\"${A}\\n\\\"\\${A}\"\r\nC=${B}${MISSING}");
  }

  @Override
  public boolean accepts(byte[] input) {
    Variables read;
    try {
      read = new Variables(TextFile.textOf(input));
    } catch (SyntaxException worded) {
      return false;
    }
    read.values.replaceAll((name, value) -> value.substring(0, Math.min(value.length(), MAX_KEPT)));
    StringBuilder quoted = new StringBuilder();
    read.values.forEach(
        (name, value) ->
            quoted.append(
                name
                    + "=\""
                    + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("$", "\\$")
                    + "\"\n"));
    Target.expectEqual(
        "The values in quotes", read.values, new Variables(quoted.toString()).values);
    return read.valid;
  }

  private static final class Variables implements DotEnv.Listener {
    private final Map<String, String> values = new TreeMap<>();
    private final long lines;
    private boolean valid = true;

    Variables(String text) {
      lines = text.chars().filter(c -> c == '\n').count() + 1;
      DotEnv.parse(text, this);
    }

    @Override
    public void assigned(String name, String value) {
      values.put(name, value);
    }

    @Override
    public Optional<String> lookUp(String name) {
      return Optional.ofNullable(values.get(name));
    }

    @Override
    public void assumed(int line, String message) {
      Target.expectEqual("Line " + line + " is in the file", true, line >= 1 && line <= lines);
    }

    @Override
    public void failed(int line, String message) {
      assumed(line, message);
      valid = false;
    }
  }
}
