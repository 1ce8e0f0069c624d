package dev.skipprflink.job.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.config.Transform;
import dev.skipprflink.job.batch.ArrowSchemas;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.connector.Chunk;
import dev.skipprflink.job.decode.JsonLayout;
import dev.skipprflink.job.decode.Lines;
import dev.skipprflink.job.flink.CodecType;
import dev.skipprflink.job.log.Counts;
import dev.skipprflink.job.log.Epoch;
import dev.skipprflink.job.log.Position;
import dev.skipprflink.job.log.Run;
import dev.skipprflink.job.log.Totals;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.ColumnType;
import dev.skipprflink.job.schema.TableSchema;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

/** What crosses between operators survives the trip when they are not chained. */
class CodecsTest {
  private static final Epoch EPOCH = new Epoch(new Run(3, "token"), 2);
  private static final Position POSITION = Position.of(5, 9, Map.of("name", "é"));

  @Test
  void aChunkKeepsItsBytesAndPosition() throws IOException {
    Lines lines =
        new Lines("file:///a", "a", 5, "{}\n\nunused".getBytes(UTF_8), 4, JsonLayout.LINES);

    EpochChunk back = sent(EpochChunk.TYPE, new EpochChunk(EPOCH, new Chunk(lines, POSITION)));

    assertThat(back.epoch()).isEqualTo(EPOCH);
    assertThat(back.chunk().position()).isEqualTo(POSITION);
    assertThat(back.chunk().lines())
        .usingRecursiveComparison()
        .ignoringFields("bytes")
        .isEqualTo(lines);
    assertThat(back.chunk().lines().bytes()).asString(UTF_8).isEqualTo("{}\n\n");
  }

  @Test
  void aBatchKeepsItsValuesAndColumnIds() throws IOException {
    long allocated = RowBatch.ALLOCATOR.getAllocatedMemory();
    TableSchema schema = new TableSchema(List.of(Column.of(7, "n", ColumnType.LONG)), 7);
    VectorSchemaRoot vectors =
        VectorSchemaRoot.create(ArrowSchemas.toArrow(schema), RowBatch.ALLOCATOR);
    ((BigIntVector) vectors.getVector(0)).setSafe(1, 42);
    vectors.setRowCount(2);

    try (RowBatch back =
        ((Decoded.Rows) sent(Decoded.TYPE, new Decoded.Rows(EPOCH, new RowBatch("t", vectors))))
            .batch()) {
      FieldVector column = ArrowSchemas.byId(back.vectors().getFieldVectors()).get(7);
      assertThat(Arrays.asList(column.getObject(0), column.getObject(1)))
          .containsExactly(null, 42L);
    }
    assertThat(RowBatch.ALLOCATOR.getAllocatedMemory()).isEqualTo(allocated);
  }

  @Test
  void positionsKeepTheirSpansAndNotes() throws IOException {
    Decoded covered =
        new Decoded.Covered(
            EPOCH,
            Map.of("a", POSITION),
            4,
            new Intake.Figures(
                new Counts(3, 1),
                List.of(
                    new Totals(
                        new Transform.Aggregate(
                            "a", List.of("k"), List.of(new Transform.Measure("n", true, "v"))),
                        List.of(new Totals.Row(Arrays.asList((String) null), List.of("1.5"))),
                        false))));
    assertThat(sent(Decoded.TYPE, covered)).isEqualTo(covered);
  }

  private static <T> T sent(CodecType<T> type, T value) throws IOException {
    TypeSerializer<T> serializer = type.createSerializer(null);
    DataOutputSerializer out = new DataOutputSerializer(64);
    serializer.serialize(value, out);
    return serializer.deserialize(new DataInputDeserializer(out.getCopyOfBuffer()));
  }
}
