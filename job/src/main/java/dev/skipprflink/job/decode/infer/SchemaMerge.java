package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.rules.Limits;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Adds columns whose types are known to a saved schema, whose own columns stay as they are. */
public final class SchemaMerge {
  /** {@code targets} are the schema's columns for the given ones, at every depth in their order. */
  public record Merged(TableSchema schema, List<Column> targets) {}

  private record Level(List<Column> columns, List<Column> targets) {}

  private final ColumnNames names;
  private final boolean exactTypes;
  private final Alterations alterations;
  private int lastId;

  private SchemaMerge(TableSchema saved, boolean exactTypes) {
    this.names = new ColumnNames(saved);
    this.exactTypes = exactTypes;
    this.alterations = saved.alterations();
    this.lastId = saved.lastId();
  }

  /**
   * Adds what an input declares. A field that has a column keeps it, whatever its type, and past
   * the limit of columns nothing is added.
   */
  public static TableSchema withDeclared(
      TableSchema saved, List<Column> declared, List<String> timeFields) {
    if (declared.isEmpty()) {
      return saved;
    }
    TableSchema merged =
        new SchemaMerge(saved, false)
            .merge(saved, asTimes(DeclaredKeys.redirect(declared, saved), "", timeFields))
            .schema();
    return Slot.root(merged).columns() > Limits.MAX_COLUMNS ? saved : merged;
  }

  /** Adds what the ops give. A column whose type has changed goes to a sibling. */
  public static Merged withOutput(TableSchema saved, List<Column> output) {
    return new SchemaMerge(saved, true).merge(saved, output);
  }

  /**
   * Adds a last column of the given one's source and type, named after the column {@code beside}.
   */
  static TableSchema withSibling(TableSchema saved, Column beside, Column given) {
    SchemaMerge merge = new SchemaMerge(saved, false);
    String name = merge.siblingName(beside, given);
    List<Column> columns = new ArrayList<>(saved.columns());
    columns.add(merge.create(name, given.source(), given, ColumnNames.Paths.ROOT.field(name)));
    return saved.with(columns, merge.lastId);
  }

  /** A free name for a top-level column that stands beside another. */
  static String siblingName(TableSchema saved, Column beside, Column sibling) {
    return new SchemaMerge(saved, false).siblingName(beside, sibling);
  }

  private String siblingName(Column beside, Column sibling) {
    return names.take(
        ColumnNames.Paths.ROOT,
        beside.name() + "_" + sibling.kind().name().toLowerCase(Locale.ROOT),
        arrays(sibling));
  }

  static List<Column> asTimes(List<Column> columns, String prefix, List<String> timeFields) {
    return columns.stream()
        .map(
            column -> {
              String path = prefix + column.source();
              boolean epoch =
                  timeFields.stream()
                          .anyMatch(
                              field -> field.equals(path) || field.replace('.', '_').equals(path))
                      && Set.of(ColumnType.INT, ColumnType.LONG).contains(column.type());
              return new Column(
                  column.id(),
                  column.name(),
                  column.source(),
                  epoch ? ColumnType.TIMESTAMPTZ : column.type(),
                  asTimes(column.children(), path + ".", timeFields));
            })
        .toList();
  }

  private Merged merge(TableSchema saved, List<Column> given) {
    Level root = fields(Alterations.ROW, saved.columns(), given, ColumnNames.Paths.ROOT);
    return new Merged(saved.with(root.columns(), lastId), root.targets());
  }

  private Level fields(
      int record, List<Column> saved, List<Column> given, ColumnNames.Paths paths) {
    Map<String, List<Integer>> candidates = new HashMap<>();
    for (int i = 0; exactTypes && i < saved.size(); i++) {
      candidates
          .computeIfAbsent(alterations.outputName(saved.get(i)), key -> new ArrayList<>())
          .add(i);
    }
    Set<String> givenKeys = given.stream().map(this::keyOf).collect(Collectors.toSet());
    for (int i = 0; i < saved.size(); i++) {
      // A column that another of the given ones takes by its name is not free to take by its
      // source.
      if (!exactTypes || !givenKeys.contains(alterations.outputName(saved.get(i)))) {
        candidates.computeIfAbsent(saved.get(i).source(), key -> new ArrayList<>()).add(i);
      }
    }
    Map<String, List<Integer>> adopted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; !exactTypes && i < saved.size(); i++) {
      if (saved.get(i).adopted() != null) {
        List<Integer> place = List.of(i);
        adopted.putIfAbsent(saved.get(i).nameInTable(), place);
        alterations.namesOf(saved.get(i)).forEach(name -> adopted.putIfAbsent(name, place));
      }
    }
    List<Column> columns = new ArrayList<>(saved);
    List<Column> targets = new ArrayList<>();
    AlteredOutput altered =
        new AlteredOutput(exactTypes ? alterations : Alterations.NONE, record, saved, givenKeys);
    for (Column field : given) {
      String key = keyOf(field);
      List<Integer> alike = candidates.getOrDefault(key, adopted.getOrDefault(key, List.of()));
      Optional<Integer> match =
          alike.stream()
              .filter(i -> haveOneShape(saved.get(i), field))
              .findFirst()
              .or(() -> altered.placeFor(field, alike));
      Optional<Column> dropped =
          match.isPresent() ? Optional.empty() : altered.droppedFor(field, alike);
      if (dropped.isPresent()) {
        targets.add(dropped.get());
      } else if (match.isPresent()) {
        Column column = columns.get(match.get());
        Level extended = extend(column, field, paths.field(column.name()));
        columns.set(match.get(), extended.columns().get(0));
        targets.add(extended.targets().get(0));
      } else if (alike.isEmpty() || exactTypes) {
        String wanted =
            alike.isEmpty() ? key : key + "_" + field.kind().name().toLowerCase(Locale.ROOT);
        String name = names.take(paths, wanted, arrays(field));
        Column created = create(name, key, field, paths.field(name));
        columns.add(created);
        targets.add(created);
      }
    }
    return new Level(columns, targets);
  }

  private String keyOf(Column given) {
    return exactTypes ? given.name() : given.source();
  }

  private static boolean haveOneShape(Column one, Column other) {
    return one.type().equals(other.type())
        && one.form() == other.form()
        && (one.kind() != ColumnType.Kind.ARRAY || haveOneShape(one.element(), other.element()));
  }

  /** The one column with what it gains, and the part of it that the given one fills. */
  private Level extend(Column saved, Column given, ColumnNames.Paths paths) {
    Level inner =
        saved.kind() == ColumnType.Kind.ARRAY
            ? extend(saved.element(), given.element(), paths.element(given.element().kind()))
            : fields(saved.id(), saved.children(), given.children(), paths);
    Column whole = saved.withChildren(inner.columns());
    return new Level(
        List.of(whole),
        List.of(exactTypes ? saved.withChildren(inner.targets()).withType(given.type()) : whole));
  }

  private Column create(String name, String source, Column given, ColumnNames.Paths paths) {
    int id = ++lastId;
    List<Column> children =
        given.kind() == ColumnType.Kind.ARRAY
            ? List.of(
                create(
                    Column.ELEMENT,
                    Column.ELEMENT,
                    given.element(),
                    paths.element(given.element().kind())))
            : fields(id, List.of(), given.children(), paths).columns();
    return new Column(id, name, source, given.type(), children);
  }

  private static int arrays(Column column) {
    return column.kind() == ColumnType.Kind.ARRAY ? 1 + arrays(column.element()) : 0;
  }
}
