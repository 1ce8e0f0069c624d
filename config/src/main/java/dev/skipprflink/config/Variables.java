package dev.skipprflink.config;

import dev.skipprflink.config.document.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What lies behind the file: {@code ${NAME}} references, and the flag or variable for a key. */
final class Variables {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*+)}");

  /** Skipprd's earlier names, each with the present one. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "SKIPPR_OFFSET_STORE", "SKIPPR_STORE_TYPE",
          "SKIPPR_OFFSET_DYNAMODB_TABLE", "SKIPPR_STORE_NAME",
          "SKIPPR_STORAGE_MODE", "SKIPPRD_EL_STORAGE_MODE");

  private final Environment environment;
  private final boolean draft;
  private final Map<String, Site> flagsByVariable = new HashMap<>();
  private Predicate<String> isWanted = name -> true;
  private Predicate<String> isServed = pipeline -> true;

  /** For a file that is only being written, whose variables need not be set yet. */
  static Variables forDraft(Environment environment) {
    return new Variables(environment, Overrides.NONE, true);
  }

  Variables(Environment environment, Overrides flags) {
    this(environment, flags, false);
  }

  private Variables(Environment environment, Overrides flags, boolean draft) {
    this.environment = environment;
    this.draft = draft;
    addFlag("WAL_STORAGE", "--wal-storage", flags.walStorage());
    addFlag("SKIPPR_WAL_S3_BUCKET", "--wal-s3-bucket", flags.walS3Bucket());
    addFlag("SKIPPR_STORE_TYPE", "--store-type", flags.storeType());
    addFlag("SKIPPR_STORE_NAME", "--store-name", flags.storeName());
  }

  /** The variable that a value refers to, if the whole value is a reference. */
  static Optional<String> referencedBy(Node node) {
    if (node instanceof Node.Scalar scalar && scalar.text().startsWith("${")) {
      Matcher reference = REFERENCE.matcher(scalar.text());
      if (reference.matches()) {
        return Optional.of(reference.group(1));
      }
    }
    return Optional.empty();
  }

  /**
   * From now on, a reference counts as unset, and as no fault, unless one of the pipeline's sites
   * has it.
   */
  Variables within(String pipeline, List<Site> sites) {
    isServed = pipeline::equals;
    Set<String> names = new HashSet<>();
    sites.forEach(site -> collectReferences(site, names));
    isWanted = names::contains;
    return this;
  }

  private static void collectReferences(Site site, Set<String> names) {
    referencedBy(site.node()).ifPresent(names::add);
    site.members().values().forEach(member -> collectReferences(member, names));
    site.items().forEach(item -> collectReferences(item, names));
  }

  /**
   * Whether all references of this pipeline get their values, so that it can be made ready to run.
   */
  boolean serve(String pipeline) {
    return !draft && isServed.test(pipeline);
  }

  boolean isDraft() {
    return draft;
  }

  /** The variable's value; an empty one counts as unset. */
  Optional<String> value(String name) {
    return isWanted.test(name) ? lookUp(name) : Optional.empty();
  }

  private Optional<String> lookUp(String name) {
    String value = environment.get(name).orElse("");
    return value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** The flag that stands in for the variable, or else the variable. */
  Optional<Site> fallback(String name) {
    if (flagsByVariable.containsKey(name)) {
      return Optional.of(flagsByVariable.get(name));
    }
    Optional<String> value = lookUp(name);
    return value.isEmpty() ? Optional.empty() : Optional.of(given("variable " + name, value.get()));
  }

  /** A warning for each earlier name that is set alone. To obey it would move an existing log. */
  List<String> ignored() {
    return RENAMED.keySet().stream()
        .filter(old -> lookUp(old).isPresent() && fallback(RENAMED.get(old)).isEmpty())
        .sorted()
        .map(old -> "variable " + old + " is ignored; its name is now " + RENAMED.get(old))
        .toList();
  }

  /** Reports every reference below the site that has no value, whether or not it is used. */
  void reportUnresolved(Site site, Problems problems) {
    Optional<String> name = referencedBy(site.node());
    if (!draft && name.filter(isWanted).isPresent() && value(name.get()).isEmpty()) {
      Place place = site.place();
      problems.add(
          new Place(place.source(), place.line(), ""),
          place.source()
              + " references ${"
              + name.get()
              + "} at "
              + place.path()
              + ", but that environment variable "
              + (environment.get(name.get()).isPresent() ? "is empty" : "is not set")
              + "; set it in the shell or in .env");
    }
    for (Site member : site.members().values()) {
      reportUnresolved(member, problems);
    }
    for (Site item : site.items()) {
      reportUnresolved(item, problems);
    }
  }

  private void addFlag(String variable, String flag, Optional<String> value) {
    if (value.isPresent() && !value.get().isEmpty()) {
      flagsByVariable.put(variable, given("flag " + flag, value.get()));
    }
  }

  private static Site given(String source, String value) {
    return new Site(new Node.Scalar(0, value), new Place(source, 0, ""));
  }
}
