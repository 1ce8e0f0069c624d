package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds single values. An empty result means that a problem has been reported. */
final class ScalarBinder {
  /** A shorter value would match ordinary words of a message. */
  private static final int MIN_HIDDEN_LENGTH = 4;

  private final Variables variables;
  private final Problems problems;
  private final List<Problem> plaintextSecrets = new ArrayList<>();
  private final Map<String, String> expanded = new LinkedHashMap<>();
  private boolean awaitsVariable;

  ScalarBinder(Variables variables, Problems problems) {
    this.variables = variables;
    this.problems = problems;
  }

  Optional<?> bind(SettingType.Scalar type, SettingDescription setting, Site site) {
    Optional<String> reference = Variables.referencedBy(site.node());
    String text = site.node() instanceof Node.Scalar scalar ? scalar.text() : "";
    if (type != SettingType.Scalar.SECRET && !(site.node() instanceof Node.Scalar)) {
      boolean joined = setting.description().contains("separated by commas");
      problems.wrongShape(
          site, joined ? "one text with commas, such as \"a, b\"" : "a single value");
      return Optional.empty();
    }
    long min =
        type == SettingType.Scalar.INT ? Math.max(setting.min(), Integer.MIN_VALUE) : setting.min();
    long max =
        type == SettingType.Scalar.INT ? Math.min(setting.max(), Integer.MAX_VALUE) : setting.max();
    Optional<?> value =
        switch (type) {
          case SECRET -> secret(setting, site, reference);
          case TEXT -> text(setting, site, text, reference);
          case TEXT_OR_SECRET ->
              Optional.of(
                  reference.<TextOrSecret>map(Secret::new).orElse(new TextOrSecret.Literal(text)));
          case BOOLEAN -> Scalars.bool(text);
          case INT -> Scalars.whole(text, min, max).map(Long::intValue);
          case LONG -> Scalars.whole(text, min, max);
          case DOUBLE -> Scalars.decimal(text, (double) min, (double) max);
        };
    if (value.isEmpty() && type != SettingType.Scalar.SECRET && type != SettingType.Scalar.TEXT) {
      String number = type == SettingType.Scalar.DOUBLE ? "a number" : "a whole number";
      String expected =
          type == SettingType.Scalar.BOOLEAN ? "true or false" : number + Scalars.range(min, max);
      String found =
          reference.isPresent()
              ? text + ", which expands only in text fields"
              : Wording.firstWord(text);
      problems.add(site.place(), "expected " + expected + ", but found " + found);
    }
    return value;
  }

  /** Whether a text stands for a variable that is not set, so that no rule can judge it. */
  boolean awaitsVariable() {
    return awaitsVariable;
  }

  List<Problem> plaintextSecrets() {
    return List.copyOf(plaintextSecrets);
  }

  /** Puts references back in place of their values, since any of those may be a secret. */
  String withReferences(String message) {
    String hidden = message;
    for (Map.Entry<String, String> variable : expanded.entrySet()) {
      if (variable.getValue().length() >= MIN_HIDDEN_LENGTH) {
        hidden = hidden.replace(variable.getValue(), "${" + variable.getKey() + "}");
      }
    }
    return hidden;
  }

  private Optional<Secret> secret(
      SettingDescription setting, Site site, Optional<String> reference) {
    if (reference.isEmpty()) {
      plaintextSecrets.add(
          new Problem(
              site.place(),
              "secret field '"
                  + setting.key()
                  + "' must be an unresolved ${ENV} reference; move the value to a variable, in the shell or in .env"));
    }
    return reference.map(Secret::new);
  }

  private Optional<String> text(
      SettingDescription setting, Site site, String written, Optional<String> reference) {
    String text = written;
    if (reference.isPresent() && site.place().line() > 0) {
      Optional<String> value = variables.value(reference.get());
      if (value.isEmpty()) {
        awaitsVariable = true;
        return variables.isDraft() ? Optional.of(written) : value;
      }
      text = value.get();
      expanded.put(reference.get(), text);
    }
    if (!setting.choices().isEmpty() && !setting.choices().contains(text)) {
      String found = reference.isPresent() ? "in " + written : Wording.firstWord(text);
      problems.add(
          site.place(),
          "unknown value " + found + "; expected one of: " + Wording.listed(setting.choices()));
      return Optional.empty();
    }
    return Optional.of(text);
  }
}
