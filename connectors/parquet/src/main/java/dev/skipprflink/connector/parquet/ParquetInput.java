package dev.skipprflink.connector.parquet;

import dev.skipprflink.job.format.ParquetFormat;
import dev.skipprflink.job.format.Payload;
import dev.skipprflink.job.format.PayloadReader;
import dev.skipprflink.job.log.Span;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;

/** Reads Parquet files as JSON lines, with the columns that the files declare. */
public final class ParquetInput implements ParquetFormat {
  @Override
  public ParquetFormat.File open(SeekableByteChannel channel) throws IOException {
    try {
      Footer footer = Footer.read(channel);
      return new OpenFile(channel, footer, new RowPlan(footer.schema()));
    } catch (IOException | RuntimeException e) {
      try (channel) {
        throw Failures.explain(e, "its footer is damaged");
      }
    }
  }

  private record OpenFile(SeekableByteChannel channel, Footer footer, RowPlan plan)
      implements ParquetFormat.File {
    @Override
    public List<Span> rowGroups() {
      return footer.groups().stream().map(Footer.Group::rows).toList();
    }

    @Override
    public PayloadReader read(Span rows, Payload payload) {
      return new RowReader(channel, footer, plan, rows, payload);
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}
