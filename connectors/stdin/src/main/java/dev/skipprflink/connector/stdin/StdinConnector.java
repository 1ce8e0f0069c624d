package dev.skipprflink.connector.stdin;

import dev.skipprflink.config.ConnectorSettings;
import dev.skipprflink.config.ConnectorType;
import dev.skipprflink.config.FormatSettings;
import dev.skipprflink.config.Role;
import dev.skipprflink.config.Setting;
import dev.skipprflink.job.connector.Connector;
import dev.skipprflink.job.connector.RecordSource;
import dev.skipprflink.job.format.ReadOptions;
import java.util.Optional;

/** The {@code Stdin} source: whatever is piped into {@code skipprd}. */
public final class StdinConnector implements Connector.ForSource {
  /** The block under {@code Stdin}. */
  public record Settings(
      @Setting(description = "How to read the input.", inline = true) FormatSettings format,
      @Setting(description = "The format says where a record ends.", inert = true)
          Optional<String> mode,
      @Setting(description = "Batches are sized by the engine.", inert = true)
          Optional<Long> batchSizeBytes,
      @Setting(description = "Rows are committed every second.", inert = true)
          Optional<Long> batchSizeSeconds)
      implements ConnectorSettings {
    @Override
    public Optional<String> unsupported() {
      return format.unsupported();
    }
  }

  @Override
  public ConnectorType type() {
    return new ConnectorType(Role.SOURCE, "Stdin", Settings.class);
  }

  @Override
  public RecordSource<?> source(ConnectorSettings given, Context context) {
    return new StdinSource(ReadOptions.of(((Settings) given).format(), context.transform()));
  }
}
