package dev.skipprflink.submitter.cli;

import dev.skipprflink.conf.FlinkProfiles;
import dev.skipprflink.job.io.DaemonThreads;
import dev.skipprflink.submitter.run.Events;
import dev.skipprflink.submitter.run.LocalCluster;
import dev.skipprflink.submitter.run.PipelineSync;
import dev.skipprflink.submitter.run.UnrepeatableInput;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    description = "Move rows from the source, through the log, to the sink, until stopped.",
    sortOptions = false)
final class SyncCommand implements Action {
  private static final int JOBS_PER_PIPELINE = 2;

  @Mixin PipelineOption pipeline;

  @Option(names = "--once", description = "Read what the source holds now, deliver it, and exit.")
  boolean once;

  @Mixin OutputOption output;

  @Override
  public int run(Invocation invocation) {
    List<String> names = invocation.pipelineNames(pipeline.name);
    UnrepeatableInput.checkNotShared(names, invocation::pipeline);
    BooleanSupplier stop = invocation.catchStopSignals();
    try (LocalCluster cluster =
        new LocalCluster(FlinkProfiles::local, JOBS_PER_PIPELINE * (once ? 1 : names.size()))) {
      Consumer<String> sync = name -> sync(invocation, name, cluster, stop);
      return once ? invocation.forEach(names, sync) : sideBySide(invocation, names, sync);
    }
  }

  private void sync(
      Invocation invocation, String name, LocalCluster cluster, BooleanSupplier stop) {
    Events events = invocation.events(output.mode, name);
    try {
      new PipelineSync(invocation.pipeline(name), once, cluster, events, stop).runExclusively();
    } catch (RuntimeException e) {
      events.syncFailed(invocation.describe(e));
      throw e;
    }
  }

  /** Pipelines that never end cannot take turns. One that fails leaves the others running. */
  private static int sideBySide(Invocation invocation, List<String> names, Consumer<String> sync) {
    ExecutorService threads = Executors.newCachedThreadPool(DaemonThreads.named("sync"));
    try {
      List<CompletableFuture<Integer>> runs =
          names.stream()
              .map(
                  name ->
                      CompletableFuture.supplyAsync(
                          () -> invocation.attempt(name, names, sync), threads))
              .toList();
      return runs.stream().map(CompletableFuture::join).reduce(ExitCodes.OK, Invocation::worse);
    } finally {
      threads.shutdown();
    }
  }
}
