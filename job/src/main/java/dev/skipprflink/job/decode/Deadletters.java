package dev.skipprflink.job.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.json.Utf8;
import dev.skipprflink.job.decode.rules.Cell;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.SchemaRegistry;
import java.time.Clock;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns the records that cannot be rows into batches of the deadletter table. */
final class Deadletters {
  private static final Logger LOG = LoggerFactory.getLogger(Deadletters.class);
  private static final String LOG_LINE = "Deadletter id={} ns={} err={}";
  static final int ID_BYTES = 16;

  /** How much is kept of a record that is past the size limit. */
  private static final int OVERSIZE_KEPT_BYTES = 64 << 10;

  /** A file of nothing but bad lines must not fill the log. Later ones are logged at debug. */
  private static final int LOGGED_AT_INFO = 100;

  private final Decoding decoding;
  private final List<FieldPath> timeFields;
  private final SchemaRegistry schemas;
  private final Clock clock;
  private final BatchBuilder batch;
  private boolean hasTable;
  private long count;
  private Layout lastLayout = JsonLayout.LINES;
  private String lastLayoutText;

  Deadletters(Decoding decoding, SchemaRegistry schemas, Clock clock, Consumer<RowBatch> out) {
    this.decoding = decoding;
    this.timeFields =
        decoding.transform().files().timeFields().stream().map(FieldPath::new).toList();
    this.schemas = schemas;
    this.clock = clock;
    this.batch = new BatchBuilder(decoding.deadletterTable(), Deadletter.SCHEMA, out);
  }

  /** Adds the one record that {@code raw} holds. */
  void add(String namespace, Lines raw, Rejection rejection) {
    byte[] bytes = raw.bytes();
    boolean oversize = rejection.code() == FailureCode.RECORD_TOO_LARGE;
    int end = oversize ? endOfKeptPart(bytes, raw.length()) : raw.length();
    String record = new String(bytes, 0, end, UTF_8);
    String base64 =
        Utf8.isExact(record, bytes, 0, end)
            ? null
            : Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, end));
    // Not by the record's own namespace, which a replay may find to be another.
    String id =
        Hashes.hex(decoding.table() + '\0' + raw.offsetKey() + '\0' + raw.offset(), ID_BYTES);
    if (!raw.layout().equals(lastLayout)) {
      lastLayout = raw.layout();
      lastLayoutText = Deadletter.describe(lastLayout);
    }
    if (++count <= LOGGED_AT_INFO) {
      LOG.info(LOG_LINE, id, namespace, rejection.getMessage());
    } else {
      LOG.debug(LOG_LINE, id, namespace, rejection.getMessage());
    }
    keep(
        new Deadletter(
            id,
            namespace,
            record,
            rejection.getMessage(),
            rejection.code().name(),
            eventMillis(raw),
            clock.millis(),
            raw.sourceUri(),
            raw.offsetKey(),
            raw.offset(),
            base64,
            lastLayoutText));
  }

  void keep(Deadletter deadletter) {
    if (!hasTable) {
      schemas.evolve(
          decoding.deadletterTable(),
          current -> current.lastId() < Deadletter.SCHEMA.lastId() ? Deadletter.SCHEMA : current);
      hasTable = true;
    }
    List<Object> values = deadletter.cells();
    Map<Integer, Cell> row = new HashMap<>();
    long length = 0;
    for (int position = 0; position < values.size(); position++) {
      if (values.get(position) instanceof String text) {
        row.put(position, new Cell.Text(text));
        length += text.length();
      } else if (values.get(position) instanceof Long number) {
        row.put(position, new Cell.Bits(number));
      }
    }
    batch.add(new Cell.Fields(row), length, values.size());
  }

  void flush() {
    batch.flush();
  }

  /** The first time field that the record has, or null. */
  private Long eventMillis(Lines raw) {
    if (timeFields.isEmpty()) {
      return null;
    }
    try {
      RecordCursor cursor = raw.layout().open(raw, decoding.transform().reshape());
      Value.Fields record = cursor.next() ? cursor.parse() : new Value.Fields(Map.of());
      return timeFields.stream()
          .flatMap(field -> Fit.millisOf(field.in(record)).stream())
          .findFirst()
          .orElse(null);
    } catch (Rejection unreadable) {
      return null;
    }
  }

  /** Cuts before the last character, which may be incomplete, so that valid text stays valid. */
  private static int endOfKeptPart(byte[] bytes, int length) {
    int end = Math.min(length, OVERSIZE_KEPT_BYTES);
    for (int last = end - 1; last >= Math.max(0, end - 3) && bytes[last] < 0; last--) {
      if ((bytes[last] & 0xC0) == 0xC0) {
        return last;
      }
    }
    return end;
  }
}
