package dev.skipprflink.sql.ddl;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.Batch;
import dev.skipprflink.job.ddl.MigrationJournal;
import dev.skipprflink.job.ddl.TableAlterations;
import dev.skipprflink.job.io.DurableFiles;
import dev.skipprflink.job.io.IoFailures;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Migration;
import dev.skipprflink.sql.dialect.Statement;
import dev.skipprflink.sql.table.Pipelines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * The files of a {@code migrations} folder, in their order. A faulty one stops all before any runs.
 */
public final class Migrations {
  public static final String FOLDER = "migrations";

  private static final Pattern DIGITS = Pattern.compile("\\d+");

  /** No file name has room for more. */
  private static final int MAX_DIGITS = 255;

  private final Path folder;
  private final Pipelines pipelines;
  private final List<MigrationFile> files = new ArrayList<>();

  /** A missing folder has no files. */
  public Migrations(Path folder, Pipelines pipelines) {
    this.folder = folder;
    this.pipelines = pipelines;
    try {
      DurableFiles.list(folder).stream()
          .filter(
              name ->
                  !name.startsWith(".")
                      && name.toLowerCase(Locale.ROOT).endsWith(MigrationFile.ENDING))
          .sorted(Comparator.comparing(Migrations::padded).thenComparing(Comparator.naturalOrder()))
          .map(folder::resolve)
          .filter(path -> !Files.isDirectory(path))
          .map(MigrationFile::read)
          .forEach(files::add);
    } catch (IOException e) {
      throw IoFailures.cannot("list " + folder, e);
    }
    files.forEach(this::checkNames);
  }

  /** The ids of the pipeline's files that its journal lacks. Refuses one that has changed since. */
  public List<String> pending(Pipeline pipeline) {
    return pendingFiles(pipeline).stream().map(MigrationFile::id).toList();
  }

  /** Applies the pending files one by one, and tells the id of each when it has taken effect. */
  public void up(Pipeline pipeline, Consumer<String> applied) {
    if (filesOf(pipeline).isEmpty()) {
      return;
    }
    TableAlterations tables = new TableAlterations(pipeline);
    List<MigrationFile> pending = pendingFiles(pipeline);
    tables.finish();
    for (MigrationFile file : pending) {
      if (run(tables, file, batch(Batch.Kind.UP, file, pipeline))) {
        applied.accept(file.id());
      }
    }
  }

  /** Undoes the file that was applied last, and returns its id. */
  public Optional<String> down(Pipeline pipeline) {
    TableAlterations tables = new TableAlterations(pipeline);
    tables.finish();
    Optional<Migration> last =
        tables.journal().rows().stream()
            .filter(row -> !row.cameFromAQuery())
            .reduce((older, newer) -> newer);
    if (last.isEmpty()) {
      return Optional.empty();
    }
    String id = last.get().id();
    MigrationFile file =
        filesOf(pipeline).stream()
            .filter(each -> each.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    new SkipprException(
                        "Cannot undo the migration '"
                            + id
                            + "': "
                            + folder
                            + " has no such file for pipeline '"
                            + pipeline.name()
                            + "'. Put it back."));
    if (file.down().isEmpty()) {
      throw new SkipprException(
          "Cannot undo "
              + file.path()
              + ": it has no statement after '-- migrate:down'. Write the way back as a new migration.");
    }
    return run(tables, file, batch(Batch.Kind.DOWN, file, pipeline))
        ? Optional.of(id)
        : Optional.empty();
  }

  private List<MigrationFile> pendingFiles(Pipeline pipeline) {
    MigrationJournal journal = new MigrationJournal(Log.open(pipeline.log()).schemas());
    return filesOf(pipeline).stream()
        .filter(file -> journal.isPending(batch(Batch.Kind.UP, file, pipeline)))
        .toList();
  }

  private static boolean run(TableAlterations tables, MigrationFile file, Batch batch) {
    try {
      return tables.apply(batch) == TableAlterations.Outcome.ALTERED;
    } catch (SkipprException e) {
      throw new SkipprException(file.path() + ": " + e.getMessage(), e);
    }
  }

  private static Batch batch(Batch.Kind kind, MigrationFile file, Pipeline pipeline) {
    List<Batch.Step> up = steps(file.up(), pipeline);
    List<Batch.Step> down = steps(file.down(), pipeline);
    return new Batch(kind, file.id(), Batch.checksum(up, down), kind == Batch.Kind.UP ? up : down);
  }

  private static List<Batch.Step> steps(List<Statement.Alter> statements, Pipeline pipeline) {
    return statements.stream().map(alter -> Ddl.stepOf(alter, pipeline)).toList();
  }

  private List<MigrationFile> filesOf(Pipeline pipeline) {
    return files.stream().filter(file -> ownersOf(file).contains(pipeline.name())).toList();
  }

  private void checkNames(MigrationFile file) {
    try {
      List<String> owners = ownersOf(file);
      if (owners.size() > 1) {
        throw new SkipprException(
            "it alters the pipelines "
                + String.join(" and ", owners)
                + ", which cannot change in one step. Give each a file of its own.");
      } else if (files.stream().filter(other -> other.id().equals(file.id())).count() > 1) {
        throw new SkipprException(
            "another file has the same name but for the case of its ending. Rename one.");
      }
    } catch (SkipprException e) {
      throw new SkipprException(
          "Cannot use the migration " + file.path() + ": " + e.getMessage(), e);
    }
  }

  private List<String> ownersOf(MigrationFile file) {
    return file.pipelines().stream().map(pipelines::nameOf).distinct().toList();
  }

  /** So that 2 sorts before 10. */
  private static String padded(String name) {
    return DIGITS
        .matcher(name)
        .replaceAll(
            digits ->
                "0".repeat(Math.max(0, MAX_DIGITS - digits.group().length())) + digits.group());
  }
}
