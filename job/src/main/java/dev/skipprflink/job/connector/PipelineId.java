package dev.skipprflink.job.connector;

import java.io.Serializable;

/** What a pipeline's progress is keyed by. */
public record PipelineId(String workspace, String name) implements Serializable {}
