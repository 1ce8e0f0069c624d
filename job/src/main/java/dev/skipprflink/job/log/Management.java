package dev.skipprflink.job.log;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The entries by which a user manages a pipeline. None needs an epoch or the writer lock. What
 * decides or checks may run again after a lost race, and throws to refuse.
 */
public record Management(Log log) {
  /** Returns whether an entry was appended. */
  public boolean alter(Function<LogState, Optional<Change.Altered>> decide) {
    boolean appended = log.append(state -> decide.apply(state).map(Change.class::cast));
    log.publishSchemas();
    return appended;
  }

  /** Fences the writer. False if the pipeline was disabled already. */
  public boolean disable() {
    return log.append(
        state ->
            state.isDisabled()
                ? Optional.empty()
                : Optional.of(new Change.Paused(new Pause(fence(state), true))));
  }

  /** False if it was not disabled. */
  public boolean enable() {
    return log.append(
        state ->
            state
                .pause()
                .filter(Pause::holds)
                .map(pause -> new Change.Paused(new Pause(pause.run(), false))));
  }

  /** See {@link Change.SchemasDropped}. */
  public void dropSchemas(List<String> tables, Consumer<LogState> check) {
    drop(
        state -> {
          check.accept(state);
          return new Change.SchemasDropped(fence(state), tables);
        });
  }

  /** See {@link Change.TableDropped}. */
  public void dropTable(String table, Optional<Marker> marker) {
    drop(state -> new Change.TableDropped(fence(state), table, marker.orElse(null)));
  }

  /** See {@link Change.PipelineDropped}. */
  public void dropPipeline(Map<String, Marker> markers) {
    drop(state -> new Change.PipelineDropped(fence(state), markers));
  }

  private void drop(Function<LogState, Change> decide) {
    log.append(decide.andThen(Optional::of));
    log.publishSchemas();
  }

  private static Run fence(LogState state) {
    return state.epoch().run().next();
  }
}
