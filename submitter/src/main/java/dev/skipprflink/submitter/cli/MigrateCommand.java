package dev.skipprflink.submitter.cli;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.ddl.MigrationJournal;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.job.schema.Migration;
import dev.skipprflink.sql.ddl.Migrations;
import dev.skipprflink.sql.table.Pipelines;
import dev.skipprflink.submitter.output.Terminal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    description =
        "Apply the ALTER TABLE files in migrations/ beside the config. A sync may be running.",
    sortOptions = false)
final class MigrateCommand implements Action {
  @Mixin PipelineOption pipeline;

  @Option(names = "--down", description = "Undo the file that was applied last.")
  boolean down;

  @Option(
      names = "--journal",
      description = "List what is applied and what is pending, and change nothing.")
  boolean journal;

  @Override
  public int run(Invocation invocation) {
    Terminal terminal = invocation.terminal();
    List<String> names = invocation.pipelineNames(pipeline.name);
    if (down && (journal || names.size() > 1)) {
      return invocation.misused(
          journal
              ? "--journal changes nothing. Leave it out, or --down."
              : "--down needs --pipeline. Choose one of: " + String.join(", ", names));
    }
    Migrations files = files(invocation);
    return invocation.forEach(
        names,
        name -> {
          Pipeline bound = invocation.pipeline(name);
          if (journal) {
            list(files, bound, terminal);
          } else if (down) {
            terminal.println(
                name
                    + ": "
                    + files.down(bound).map(id -> "undid " + id).orElse("no migration to undo"));
          } else {
            up(files, bound, folder(invocation), terminal);
          }
        });
  }

  static Migrations files(Invocation invocation) {
    return new Migrations(
        folder(invocation),
        new Pipelines(invocation.config().pipelineNames(), invocation::pipeline));
  }

  private static Path folder(Invocation invocation) {
    return invocation
        .config()
        .file()
        .map(Path::getParent)
        .orElse(invocation.shell().workingDirectory())
        .resolve(Migrations.FOLDER);
  }

  private static void up(Migrations files, Pipeline pipeline, Path folder, Terminal terminal) {
    List<String> applied = new ArrayList<>();
    files.up(
        pipeline,
        id -> {
          applied.add(id);
          terminal.println(pipeline.name() + ": applied " + id);
        });
    if (applied.isEmpty()) {
      terminal.println(pipeline.name() + ": nothing is pending in " + folder);
    }
  }

  private static void list(Migrations files, Pipeline pipeline, Terminal terminal) {
    List<String> lines = new ArrayList<>();
    for (Migration row : new MigrationJournal(Log.open(pipeline.log()).schemas()).rows()) {
      lines.add(
          "applied "
              + row.id()
              + " at "
              + Instant.ofEpochMilli(row.timeMillis()).truncatedTo(ChronoUnit.SECONDS));
    }
    files.pending(pipeline).forEach(id -> lines.add("pending " + id));
    (lines.isEmpty() ? List.of("no migrations") : lines)
        .forEach(line -> terminal.println(pipeline.name() + ": " + line));
  }
}
