package dev.skipprflink.connector.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.BatchValues;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.Decoder;
import dev.skipprflink.job.decode.Decoding;
import dev.skipprflink.job.format.ParquetFormat;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.MemorySchemas;
import dev.skipprflink.job.schema.Schemas;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The lines of a file, taken on through the decoder. */
class LandingTest {
  private final MemorySchemas schemas = new MemorySchemas(Schemas.NONE);
  private final List<RowBatch> batches = new ArrayList<>();

  @AfterEach
  void closeBatches() {
    batches.forEach(RowBatch::close);
  }

  @Test
  void extremeValuesLandInColumnsOfTheirOwnTypes() throws IOException {
    decode("scalars");

    assertThat(values("t", "f16")).containsExactly(1365f / 4096, -0x1p-24f, null);
    assertThat(values("t", "f64")).containsExactly(-0.0, Double.NaN, null);
    assertThat(values("t", "u64"))
        .containsExactly(BigDecimal.ZERO, new BigDecimal("18446744073709551615"), null);
    assertThat(values("t", "bytes")).containsExactly(new byte[] {0, -1}, new byte[0], null);
    assertThat(values("t", "t_us"))
        .containsExactly(LocalTime.ofNanoOfDay(1000), LocalTime.parse("10:15:30.5"), null);
    assertThat(values("t", "no_values")).containsExactly(null, null, null);
  }

  @Test
  void aValueThatNoColumnHoldsMakesADeadletter() throws IOException {
    decode("awkward");

    assertThat(values("t", "ns_nanos_2")).containsExactly(999L);
    assertThat(values("_dl_t", "failure_code"))
        .containsExactly("ARRAY_MIXED_TYPES", "INVALID_UNICODE");
    assertThat(values("_dl_t", "offset_pos")).containsExactly(1L, 2L);
  }

  private void decode(String fixture) throws IOException {
    try (ParquetFormat.File file = Read.open(Read.fixture(fixture));
        Decoder decoder =
            new Decoder(Decoding.plain("t", "_dl_t"), schemas, Clock.systemUTC(), batches::add)) {
      decoder.decode(file.read(file.rowGroups().get(0), Read.PAYLOAD).next().orElseThrow());
      decoder.flush();
    }
  }

  private List<Object> values(String table, String name) {
    List<Column> column =
        schemas.schema(table).columns().stream().filter(each -> each.name().equals(name)).toList();
    List<Object> values = new ArrayList<>();
    for (RowBatch batch : batches) {
      if (batch.table().equals(table)) {
        IntStream.range(0, batch.rowCount())
            .mapToObj(BatchValues.of(column, ArrowSchemas.byId(batch.vectors().getFieldVectors())))
            .forEach(values::add);
      }
    }
    return values;
  }
}
