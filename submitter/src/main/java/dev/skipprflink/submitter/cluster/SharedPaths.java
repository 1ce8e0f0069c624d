package dev.skipprflink.submitter.cluster;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.StorageConfig;
import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.connector.Routes;
import dev.skipprflink.job.io.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Refuses a pipeline that would mean something else on each machine of a cluster. */
public final class SharedPaths {
  private SharedPaths() {}

  /** {@code declaredShared} is the user's word that all machines see the same folders. */
  public static void check(Pipeline pipeline, StorageConfig storage, boolean declaredShared) {
    String refusal = "Pipeline '" + pipeline.name() + "' cannot run on a cluster: ";
    Optional<String> input = pipeline.source().unrepeatableInput();
    if (input.isPresent()) {
      throw new SkipprException(
          refusal
              + "it reads "
              + input.get()
              + ", which only this process has. Use 'skipprd sync'.");
    }
    check(pipeline, List.of(pipeline.source()), storage, declaredShared, refusal);
  }

  /** The same for a query, which reads no source. */
  public static void checkTables(Pipeline pipeline, StorageConfig storage, boolean declaredShared) {
    check(
        pipeline,
        List.of(),
        storage,
        declaredShared,
        "Pipeline '" + pipeline.name() + "' cannot be queried on a cluster: ");
  }

  private static void check(
      Pipeline pipeline,
      List<Resource> sources,
      StorageConfig storage,
      boolean declaredShared,
      String refusal) {
    List<String> local = new ArrayList<>();
    BiConsumer<String, Resource> note =
        (role, resource) ->
            resource.localPath().ifPresent(path -> local.add("its " + role + " is in " + path));
    sources.forEach(source -> note.accept("source", source));
    if (!storage.clustered()) {
      note.accept("log", pipeline.log());
    }
    Routes routes = pipeline.routes();
    routes.of(pipeline.rowTable()).ifPresent(sink -> note.accept("sink", sink));
    routes.of(pipeline.deadletterTable()).ifPresent(sink -> note.accept("deadletter sink", sink));
    if (!local.isEmpty() && !declaredShared) {
      throw new SkipprException(
          refusal
              + String.join(", and ", local)
              + ", on this machine's disk. Move to S3 (for the log, with WAL_STORAGE=s3), or pass"
              + " --shared-paths if the JobManager and every TaskManager mount the same folders at"
              + " the same paths.");
    }
  }
}
