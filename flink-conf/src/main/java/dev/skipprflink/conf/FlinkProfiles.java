package dev.skipprflink.conf;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import org.apache.flink.configuration.Configuration;

/** The Flink configuration of a run. */
public final class FlinkProfiles {
  private static final String LOCAL = "local.properties";

  private FlinkProfiles() {}

  /** For a cluster inside this process: {@code local.properties}, and a subtask per core. */
  public static Configuration local() {
    Properties properties = new Properties();
    try (InputStream in = FlinkProfiles.class.getResourceAsStream(LOCAL)) {
      properties.load(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Configuration configuration = new Configuration();
    properties
        .stringPropertyNames()
        .forEach(key -> configuration.setString(key, properties.getProperty(key)));
    configuration.setString(
        "parallelism.default", Integer.toString(Runtime.getRuntime().availableProcessors()));
    return configuration;
  }
}
