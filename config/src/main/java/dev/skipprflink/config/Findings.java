package dev.skipprflink.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a file defines, and which rules it breaks.
 *
 * @param pipelines by name, in file order
 * @param problems every breach, those of entries that no pipeline uses too
 * @param storageMode the mode, as doctor reports it
 */
record Findings(
    Map<String, Verdict> pipelines,
    boolean hasSources,
    boolean hasSinks,
    List<Problem> problems,
    String storageMode) {

  /** A pipeline that can run, or else the problems that stop it. */
  record Verdict(Optional<PipelineConfig> runnable, List<Problem> problems) {}
}
