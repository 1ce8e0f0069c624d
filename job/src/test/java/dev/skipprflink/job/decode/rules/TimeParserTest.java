package dev.skipprflink.job.decode.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.job.schema.ColumnType.Kind;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {
  private final TimeParser time = new TimeParser();

  @Test
  void agreesWithJavaTime() {
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      LocalDate date = LocalDate.of(1 + random.nextInt(9999), 1, 1).plusDays(random.nextInt(365));
      LocalDateTime local =
          date.atStartOfDay()
              .plusSeconds(random.nextInt(86_400))
              .plusNanos(random.nextInt(2) * (long) random.nextInt(1_000_000_000));
      OffsetDateTime zoned =
          local.atOffset(ZoneOffset.ofTotalSeconds(900 * (random.nextInt(145) - 72)));

      check(date.toString(), Kind.DATE, date.toEpochDay());
      check(local.toString(), Kind.TIMESTAMP, micros(local.toInstant(ZoneOffset.UTC)));
      check(zoned.toString(), Kind.TIMESTAMPTZ, micros(zoned.toInstant()));
    }
  }

  @Test
  void readsEveryFormOfOffset() {
    check("1970-01-01 02:00+02", Kind.TIMESTAMPTZ, 0);
    check("1970-01-01T00:00:01-0001", Kind.TIMESTAMPTZ, 61_000_000);
    check("1969-12-31T23:59:59.9999999999Z", Kind.TIMESTAMPTZ, -1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "4/ 7",
        "2024-05-06xyz",
        "2031-3-9",
        "20310309",
        "2031-02-29",
        "1900-02-29",
        "2031-04-31",
        "2031-13-01",
        "2031-00-01",
        "2031-01-00",
        "0000-01-01",
        "20x1-03-09",
        " 2031-03-09",
        "2031-03-09Z",
        "2031-03-09T10",
        "2031-03-09T24:00",
        "2031-03-09T10:60",
        "2031-03-09T10:15:60",
        "2031-03-09T10:15:",
        "2031-03-09T10:15.5",
        "2031-03-09T10:15:30.",
        "2031-03-09T10:15:30.Z",
        "2031-03-09t10:15",
        "2031-03-09T10:15z",
        "2031-03-09T10:15+2",
        "2031-03-09T10:15+19",
        "2031-03-09T10:15+02:60",
        "2031-03-09T10:15+02:",
        "2031-03-09T10:15 UTC",
        "2031-03-09T10:15Z ",
        "２０３１-03-09"
      })
  void anythingElseIsText(String text) {
    assertThat(time.parse(text)).isEqualTo(Kind.STRING);
  }

  private void check(String text, Kind kind, long value) {
    assertThat(time.parse(text)).as(text).isEqualTo(kind);
    assertThat(time.value()).as(text).isEqualTo(value);
  }

  private static long micros(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }
}
