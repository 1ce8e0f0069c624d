package dev.skipprflink.job.decode;

import dev.skipprflink.config.SchemaPolicy;
import dev.skipprflink.config.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Builds the settings of a load, one key at a time. */
final class Transforms {
  String recordPath = "";
  boolean flatten;
  Map<String, String> inject = Map.of();
  boolean lenient;
  List<String> namespaceFields = List.of();
  List<String> timeFields = List.of();
  boolean autoApprove = true;
  boolean siblings;

  static Decoding decoding(Consumer<Transforms> keys) {
    Transforms t = new Transforms();
    keys.accept(t);
    return new Decoding(
        Load.TABLE,
        Load.DEADLETTERS,
        new Transform(
            new Transform.Reshape(t.recordPath, t.flatten, t.inject, t.lenient, t.lenient),
            t.namespaceFields,
            List.of(),
            List.of(),
            new Transform.Files(List.of(), List.of(), t.timeFields, "", "", List.of())),
        new SchemaPolicy(t.autoApprove, t.siblings));
  }

  static Load load(Consumer<Transforms> keys) {
    return new Load(new MemoryRegistry(), decoding(keys));
  }
}
