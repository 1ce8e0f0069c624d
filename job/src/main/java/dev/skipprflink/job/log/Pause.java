package dev.skipprflink.job.log;

/**
 * The last DISABLE PIPELINE.
 *
 * @param run the one with which it fenced the writer
 * @param holds false once the pipeline is enabled again
 */
public record Pause(Run run, boolean holds) {}
