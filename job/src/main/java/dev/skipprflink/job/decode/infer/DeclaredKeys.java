package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Does to the columns that an input declares what {@code Redirects} does to its records. */
public final class DeclaredKeys {
  private DeclaredKeys() {}

  public static List<Column> redirect(List<Column> declared, TableSchema saved) {
    return saved.alterations().touchColumns()
        ? fields(declared, Alterations.ROW, saved.columns(), saved.alterations())
        : declared;
  }

  private static List<Column> fields(
      List<Column> declared, int record, List<Column> saved, Alterations alterations) {
    Map<String, Integer> otherKeys = alterations.otherKeys(record, saved);
    Map<Integer, String> sources = new HashMap<>();
    Map<String, Column> firsts = new HashMap<>();
    for (Column column : saved) {
      sources.put(column.id(), column.source());
      firsts.putIfAbsent(column.source(), column);
    }
    Set<String> taken = declared.stream().map(Column::source).collect(Collectors.toSet());
    List<Column> redirected = new ArrayList<>();
    for (Column column : declared) {
      Integer target = otherKeys.get(column.source());
      String source = target == null ? column.source() : sources.get(target);
      if (target == null || (source != null && taken.add(source))) {
        inside(column.withSource(source), firsts.get(source), alterations)
            .ifPresent(redirected::add);
      }
    }
    return redirected;
  }

  /** Empty if no field of a record is left. */
  private static Optional<Column> inside(Column declared, Column saved, Alterations alterations) {
    if (saved == null || saved.kind() != declared.kind() || declared.children().isEmpty()) {
      return Optional.of(declared);
    }
    List<Column> children =
        declared.kind() == Kind.ARRAY
            ? inside(declared.element(), saved.element(), alterations).stream().toList()
            : fields(declared.children(), saved.id(), saved.children(), alterations);
    return children.isEmpty() ? Optional.empty() : Optional.of(declared.withChildren(children));
  }
}
