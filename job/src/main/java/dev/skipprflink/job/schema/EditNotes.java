package dev.skipprflink.job.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What a {@link SchemaEdit} has to tell the user. Some of it waits for the columns' final names.
 */
final class EditNotes {
  /** Names that mean exactly the type that they get. */
  private static final Pattern SYNONYM = Pattern.compile("bigint|integer|struct|.*\\)");

  private final List<Function<Map<Integer, String>, Optional<String>>> notes = new ArrayList<>();
  private final List<String> kept = new ArrayList<>();
  private final List<String> notEnforced = new ArrayList<>();

  void replaced(int newId, int oldId) {
    notes.add(
        paths ->
            Optional.of(
                "'"
                    + paths.get(newId)
                    + "' is a new column, which is null in the rows so far. Their values stay in '"
                    + paths.get(oldId)
                    + "'."));
  }

  void created(Column column, String declaredPath) {
    notes.add(
        paths ->
            Optional.of(paths.get(column.id()))
                .filter(path -> !path.equals(column.name()) && !path.endsWith("." + column.name()))
                .map(
                    path ->
                        "'"
                            + declaredPath
                            + "' is named '"
                            + path
                            + "', as names must differ by more than case."));
  }

  void storedAs(String path, String typeName, ColumnType type) {
    String name = typeName.toLowerCase(Locale.ROOT).strip();
    if (!name.equals(type.toString()) && !SYNONYM.matcher(name).matches()) {
      add("'" + path + "' is stored as " + type + ", which is the nearest type to " + name + ".");
    }
  }

  void untyped(String path) {
    add(
        "'"
            + path
            + "' gets a column only once its type is known. Give a record's \"fields\", or an array's \"element\".");
  }

  void takesFractions(String path, String of) {
    add(
        "'"
            + path
            + "' takes the fractions that are sent to '"
            + of
            + "'. If it is a key of its own, say so with \"source\".");
  }

  void kept(String path) {
    kept.add(path);
  }

  void notEnforced(String path) {
    notEnforced.add(path);
  }

  List<String> about(TableSchema result) {
    Map<Integer, String> paths = result.fieldPaths();
    List<String> all = new ArrayList<>();
    notes.forEach(note -> note.apply(paths).ifPresent(all::add));
    if (!kept.isEmpty()) {
      all.add("Not listed, but kept since they may hold values: " + quoted(kept) + ".");
    }
    if (!notEnforced.isEmpty()) {
      all.add(
          "\"nullable\": false is not supported yet, so these stay nullable: "
              + quoted(notEnforced)
              + ".");
    }
    return all;
  }

  private void add(String note) {
    notes.add(paths -> Optional.of(note));
  }

  private static String quoted(List<String> paths) {
    return "'" + String.join("', '", paths) + "'";
  }
}
