package dev.skipprflink.config;

import dev.skipprflink.config.document.Bare;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A configuration that is being changed, by the merge rules: a given key replaces its old value,
 * even a whole block, and all else stays. A value is text, a number, a boolean, a {@link Secret},
 * or a list or map of these. {@link ConfigWriter} makes drafts, and validates what they become.
 */
public final class Draft {
  private static final String LINK = Section.SCHEMA_SINKS.referenceKey();

  private final Map<String, Object> root;
  private final List<String> oldSections;

  /** Copies the document, so that values which aliases share can change apart. */
  Draft(Object document) {
    root = map(copy(document));
    oldSections = List.copyOf(root.keySet());
  }

  /** Local storage deletes the bucket, unless this change gives one. */
  public Draft engine(EngineChange change) {
    Map<String, Object> keys = change.keys();
    if (!keys.isEmpty()) {
      if (change.storageMode().equals(Optional.of("local")) && change.skipprS3Bucket().isEmpty()) {
        open("skippr").remove(EngineSettings.BUCKET_KEY);
      }
      open("skippr").putAll(keys);
    }
    return this;
  }

  /** Creates the pipeline if it is new. */
  public Draft pipeline(String name, Map<String, ?> keys) {
    refuse("pipeline name", name, Names.faultAsPipeline(name));
    open("pipelines", name)
        .putAll(Fields.typed(SettingType.Block.of(PipelineSettings.class), keys));
    return this;
  }

  /** Creates the entry if it is new. A change to one of a pair changes both. */
  public Draft entry(Section section, String name, ConnectorType type, Map<String, ?> fields) {
    refuse("name", name, Names.faultAsEntry(name));
    refuseOtherType(section, name, type.name());
    Map<String, Object> typed = Fields.typed(SettingType.Block.of(type.settings()), fields);
    open(section.key(), name).putIfAbsent(type.name(), new LinkedHashMap<>());
    if (!typed.isEmpty()) {
      for (String[] block : blocksToChange(section, name, type.name())) {
        open(block).putAll(map(copy(typed)));
      }
    }
    return this;
  }

  /** Links a sink to a schema sink. A paired one with no fields gets a copy of the sink's. */
  public Draft link(Section section, String sink, String schemaSink) {
    open(section.key(), sink).put(LINK, Section.SCHEMA_SINKS.reference(schemaSink));
    for (String type : ConnectorNames.PAIRED) {
      String[] block = {Section.SCHEMA_SINKS.key(), schemaSink, type};
      if (find(block) != null && !hasFields(block)) {
        open(block).putAll(map(copy(find(section.key(), sink, type))));
      }
    }
    return this;
  }

  /** Merges a sink whose schema sink holds equal settings, and gives it the one of that name. */
  public Draft pair(
      Section section, String sink, ConnectorType type, Map<String, ?> fields, String schemaSink) {
    if (!ConnectorNames.PAIRED.contains(type.name())) {
      throw new SkipprException(
          "A "
              + type.name()
              + " sink does not share its settings with a schema sink. Register that first, and pass its ref.");
    }
    return entry(section, sink, type, fields)
        .entry(Section.SCHEMA_SINKS, schemaSink, type, Map.of())
        .link(section, sink, schemaSink)
        .entry(section, sink, type, fields);
  }

  /** What {@code skipprd connect} does: merges the entry, and wires it to the pipeline. */
  public Draft connect(
      Section section, String pipeline, String name, ConnectorType type, Map<String, ?> fields) {
    if (section != Section.SCHEMA_SINKS) {
      return pipeline(pipeline, Map.of(section.referenceKey(), section.reference(name)))
          .entry(section, name, type, fields);
    }
    Section sinks = Section.DATA_SINKS;
    String sink =
        sinks
            .nameIn(find("pipelines", pipeline, sinks.referenceKey()))
            .filter(named -> find(sinks.key(), named) != null)
            .orElseThrow(
                () ->
                    new SkipprException(
                        "connect schema-sink requires a data_sink, and pipeline "
                            + Wording.printable(Wording.quoted(pipeline))
                            + " has none. Run 'skipprd connect data-sink' first."));
    if (find(section.key(), name) != null) {
      boolean linked = section.reference(name).equals(find(sinks.key(), sink, LINK));
      return (linked ? this : entry(section, name, type, Map.of()).link(sinks, sink, name))
          .entry(section, name, type, fields);
    }
    // The fields of a new schema sink must agree with its sink, not change it.
    entry(section, name, type, Map.of()).link(sinks, sink, name);
    open(section.key(), name, type.name())
        .putAll(Fields.typed(SettingType.Block.of(type.settings()), fields));
    return this;
  }

  /** New sections come last, and in one order, whichever was changed first. */
  Map<String, Object> document() {
    Map<String, Object> ordered = new LinkedHashMap<>();
    Stream.of(oldSections, ConfigLoader.ROOT_KEYS, root.keySet())
        .flatMap(Collection::stream)
        .filter(root::containsKey)
        .forEach(key -> ordered.put(key, root.get(key)));
    return ordered;
  }

  /** Merges every pipeline, entry and setting of another document. */
  Draft absorb(Object document) {
    Map<String, Object> other = map(copy(document));
    for (Section section : Section.values()) {
      map(other.remove(section.key()))
          .forEach(
              (name, entry) ->
                  map(entry)
                      .forEach(
                          (key, value) -> {
                            if (section.typeNames().contains(key)) {
                              refuseOtherType(section, name, key);
                              open(section.key(), name, key).putAll(map(value));
                            } else {
                              open(section.key(), name).put(key, value);
                            }
                          }));
    }
    map(other.remove("pipelines"))
        .forEach((name, keys) -> open("pipelines", name).putAll(map(keys)));
    map(other.remove("skippr")).forEach((key, value) -> open("skippr").put(key, value));
    root.putAll(other);
    return this;
  }

  private void refuseOtherType(Section section, String name, String type) {
    for (String key : open(section.key(), name).keySet()) {
      if (!key.equals(type) && section.typeNames().contains(key)) {
        throw new SkipprException(
            Wording.printable(
                "plugin name %s already uses %s, not %s. Choose another name, or edit %s by hand."
                    .formatted(Wording.quoted(name), key, type, section.key())));
      }
    }
  }

  /** The entry's own block, and those paired with it. One that copies its sink stays empty. */
  private List<String[]> blocksToChange(Section section, String name, String type) {
    Section schemas = Section.SCHEMA_SINKS;
    Optional<String> schemaSink =
        section == schemas ? Optional.of(name) : schemas.nameIn(find(section.key(), name, LINK));
    List<String[]> blocks = new ArrayList<>();
    if (schemaSink.isPresent() && ConnectorNames.PAIRED.contains(type)) {
      for (Section sinks : List.of(Section.DATA_SINKS, Section.DEADLETTER_SINKS)) {
        for (String sink : map(find(sinks.key())).keySet()) {
          if (schemas.nameIn(find(sinks.key(), sink, LINK)).equals(schemaSink)
              && find(sinks.key(), sink, type) != null) {
            blocks.add(new String[] {sinks.key(), sink, type});
          }
        }
      }
      String[] shared = {schemas.key(), schemaSink.get(), type};
      if (hasFields(shared)) {
        blocks.add(shared);
        return blocks;
      }
      if (section == schemas && !blocks.isEmpty()) {
        return blocks;
      }
    }
    return List.<String[]>of(new String[] {section.key(), name, type});
  }

  private boolean hasFields(String... block) {
    return !Set.of(EntryReader.VERSION).containsAll(map(find(block)).keySet());
  }

  /** Null if there is no such key. */
  private Object find(String... path) {
    Object value = root;
    for (String key : path) {
      value = map(value).get(key);
    }
    return value;
  }

  /** The map at this path, which is made if it is missing. */
  private Map<String, Object> open(String... path) {
    Map<String, Object> map = root;
    for (int i = 0; i < path.length; i++) {
      Object value = map.getOrDefault(path[i], Bare.NULL);
      if (!(value instanceof Map) && !value.equals(Bare.NULL)) {
        String place = String.join(".", List.of(path).subList(0, i + 1));
        throw new SkipprException(
            Wording.quoted(Wording.printable(place))
                + " is not a map of keys. 'skipprd doctor' shows how to mend it.");
      }
      Map<String, Object> inner = map(value);
      map.put(path[i], inner);
      map = inner;
    }
    return map;
  }

  private static void refuse(String what, String name, Optional<String> fault) {
    if (fault.isPresent()) {
      throw new SkipprException(
          Wording.printable("The " + what + " " + Wording.quoted(name) + " " + fault.get() + "."));
    }
  }

  @SuppressWarnings("unchecked") // Every map of a draft comes from copy or Fields.
  private static Map<String, Object> map(Object value) {
    return value instanceof Map ? (Map<String, Object>) value : new LinkedHashMap<>();
  }

  private static Object copy(Object value) {
    if (!(value instanceof Map<?, ?> map)) {
      return value;
    }
    Map<String, Object> copy = new LinkedHashMap<>();
    map.forEach((key, member) -> copy.put(key.toString(), copy(member)));
    return copy;
  }
}
