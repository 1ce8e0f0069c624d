package dev.skipprflink.job.batch;

import dev.skipprflink.job.schema.Column;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A column of a result, and where its values are stored.
 *
 * @param storedId the id to find it by, or {@link #ABSENT} if it is null in every row
 */
public record WantedColumn(Column column, int storedId, List<WantedColumn> children) {
  public static final int ABSENT = -1;

  public static WantedColumn absent(Column column) {
    return new WantedColumn(column, ABSENT, List.of());
  }

  /** The same, for a store that has ids of its own. */
  public WantedColumn under(IntUnaryOperator otherId) {
    return storedId == ABSENT
        ? this
        : new WantedColumn(
            column,
            otherId.applyAsInt(storedId),
            children.stream().map(child -> child.under(otherId)).toList());
  }
}
