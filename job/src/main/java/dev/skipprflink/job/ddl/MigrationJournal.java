package dev.skipprflink.job.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.schema.Migration;
import dev.skipprflink.job.schema.Schemas;
import dev.skipprflink.job.schema.TableNames;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the tables of a pipeline have had of ALTER TABLE. */
public record MigrationJournal(Schemas schemas) {
  /** Oldest first, and each id once. */
  public List<Migration> rows() {
    Map<String, Migration> byId =
        schemas.tables().values().stream()
            .flatMap(table -> table.alterations().journal().stream())
            .collect(
                Collectors.toMap(
                    Migration::id,
                    row -> row,
                    (one, other) -> one.timeMillis() < other.timeMillis() ? one : other));
    return byId.values().stream().sorted(Comparator.comparingLong(Migration::timeMillis)).toList();
  }

  /**
   * Whether a table of the batch lacks it, as one does that was dropped and made again. One that
   * stays dropped counts only if no other has had the batch. Refuses a batch that has changed.
   */
  public boolean isPending(Batch batch) {
    List<String> tables =
        batch.steps().stream().map(step -> TableNames.rows(step.namespace())).toList();
    boolean known = rowOf(batch, rows()).isPresent();
    return !known
        || tables.stream()
            .anyMatch(table -> !schemas.table(table).columns().isEmpty() && !has(table, batch));
  }

  boolean has(String table, Batch batch) {
    return rowOf(batch, schemas.table(table).alterations().journal()).isPresent();
  }

  Migration newRow(Batch batch) {
    long latest = rows().stream().mapToLong(Migration::timeMillis).max().orElse(0);
    return new Migration(
        batch.id(), batch.checksum(), Math.max(latest + 1, System.currentTimeMillis()));
  }

  private static Optional<Migration> rowOf(Batch batch, List<Migration> rows) {
    Optional<Migration> row =
        rows.stream().filter(each -> each.id().equals(batch.id())).findFirst();
    if (row.isPresent() && !row.get().checksum().equals(batch.checksum())) {
      throw new SkipprException(
          "The migration '"
              + batch.id()
              + "' was applied with other statements: its checksum was "
              + row.get().checksum()
              + ", and is now "
              + batch.checksum()
              + ". Put the file back as it was, and write the change as a new one.");
    }
    return row;
  }
}
