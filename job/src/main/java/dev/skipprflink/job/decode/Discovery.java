package dev.skipprflink.job.decode;

import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.Schemas;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Infers schemas from a sample. The same records in the same order give the same schemas. It holds
 * the sample in memory, so the caller bounds its size.
 */
public final class Discovery {
  private final Decoding decoding;
  private final List<Lines> sample = new ArrayList<>();

  public Discovery(Decoding decoding) {
    this.decoding = decoding;
  }

  /** Adds to the sample. The bytes are kept, and must not change afterwards. */
  public void add(Lines lines) {
    sample.add(
        lines.length() < lines.bytes().length / 2
            ? lines.part(0, lines.length(), lines.offset())
            : lines);
  }

  public List<Lines> sample() {
    return Collections.unmodifiableList(sample);
  }

  /**
   * Adds the namespaces and columns that the sample needs, in first-seen order. Saved columns keep
   * their id, name and type, and a record that would be a deadletter adds nothing.
   */
  public Schemas extend(Schemas saved) {
    // Types that are declared are known, so those inputs come first, one declaration at a time.
    Map<List<Column>, List<Lines>> byDeclaration =
        sample.stream()
            .collect(
                Collectors.groupingBy(
                    lines -> lines.layout().declared(), LinkedHashMap::new, Collectors.toList()));
    List<Lines> undeclared = byDeclaration.remove(List.of());
    Schemas schemas = saved;
    for (List<Lines> declared : byDeclaration.values()) {
      schemas = extend(schemas, declared);
    }
    schemas = undeclared == null ? schemas : extend(schemas, undeclared);
    SchemaLog.newSiblings(decoding, saved, schemas);
    return schemas;
  }

  private Schemas extend(Schemas saved, List<Lines> part) {
    Survey survey = new Survey(decoding, saved, true);
    part.forEach(lines -> survey.add(lines, 0, (rejection, ordinal) -> {}));
    return survey.result();
  }
}
