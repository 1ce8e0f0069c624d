package dev.skipprflink.sql.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.sql.scan.Split;
import dev.skipprflink.sql.scan.SplitsCursor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.core.io.GenericInputSplit;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class SplitsInputFormatTest {
  private static final AtomicInteger MADE = new AtomicInteger();

  private record Counted() implements Split {
    Counted {
      MADE.incrementAndGet();
    }

    @Override
    public Cursor open() {
      return new SplitsCursor(List.of());
    }

    @Override
    public long leastRows() {
      return 0;
    }
  }

  @Test
  void onlyAReaderUnpacksTheSplitsAndOnlyOnce() throws Exception {
    SplitsInputFormat planned = new SplitsInputFormat(List.of(new Counted(), new Counted()), 1);
    MADE.set(0);

    SplitsInputFormat sent = InstantiationUtil.clone(planned);
    GenericInputSplit[] numbers = sent.createInputSplits(1);
    assertThat(numbers).hasSize(2);
    assertThat(MADE).hasValue(0);

    for (GenericInputSplit number : numbers) {
      sent.open(number);
      sent.close();
    }
    assertThat(MADE).hasValue(2);
  }
}
