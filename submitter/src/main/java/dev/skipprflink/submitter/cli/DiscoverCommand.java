package dev.skipprflink.submitter.cli;

import dev.skipprflink.job.connector.Pipeline;
import dev.skipprflink.job.log.Log;
import dev.skipprflink.submitter.run.Events;
import dev.skipprflink.submitter.run.SchemaDiscovery;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "discover",
    description = "Infer the schema from a sample of the source, and save it.",
    sortOptions = false)
final class DiscoverCommand implements Action {
  @Mixin PipelineOption pipeline;
  @Mixin OutputOption output;

  @Override
  public int run(Invocation invocation) {
    return invocation.forEach(
        invocation.pipelineNames(pipeline.name),
        name -> discover(invocation.pipeline(name), invocation.events(output.mode, name)));
  }

  private static void discover(Pipeline pipeline, Events events) {
    long startNanos = System.nanoTime();
    events.discoverStarted();
    List<Events.Namespace> namespaces =
        SchemaDiscovery.discover(pipeline, Log.open(pipeline.log()));
    events.discoverCompleted(namespaces, Duration.ofNanos(System.nanoTime() - startNanos));
  }
}
