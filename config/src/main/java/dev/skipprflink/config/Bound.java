package dev.skipprflink.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The result of binding a block.
 *
 * @param value absent if any key had a problem
 * @param given by dotted key, relative to the block
 * @param plaintextSecrets these stop the pipelines that use the block, but not the load
 */
record Bound<T>(Optional<T> value, Map<String, Given> given, List<Problem> plaintextSecrets) {}
