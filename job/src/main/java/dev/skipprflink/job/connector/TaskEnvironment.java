package dev.skipprflink.job.connector;

import dev.skipprflink.config.Environment;
import dev.skipprflink.config.TextOrSecret;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * Where a task looks up the secrets that its settings refer to. It travels in job graphs, and holds
 * only a random handle. In the process that loaded the config the handle leads to that config's
 * environment, {@code .env} files included; in any other, to that process's own variables.
 */
public record TaskEnvironment(UUID handle) implements Serializable {
  private static final Map<UUID, Environment> LOADED = new HashMap<>();

  public static TaskEnvironment of(Environment environment) {
    synchronized (LOADED) {
      UUID handle =
          LOADED.entrySet().stream()
              .filter(known -> known.getValue().asMap().equals(environment.asMap()))
              .map(Map.Entry::getKey)
              .findAny()
              .orElseGet(UUID::randomUUID);
      LOADED.put(handle, environment);
      return new TaskEnvironment(handle);
    }
  }

  /** The value, which must stay out of fields that are serialized, and out of all messages. */
  public String resolve(TextOrSecret setting) {
    synchronized (LOADED) {
      Environment loaded = LOADED.get(handle);
      return setting.resolve(loaded != null ? loaded : Environment.of(System.getenv()));
    }
  }
}
