package dev.skipprflink.sql.scan;

import dev.skipprflink.job.io.Parallel;
import dev.skipprflink.job.log.Slice;
import dev.skipprflink.job.log.store.LogLocation;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.segment.ColumnBounds;
import dev.skipprflink.job.segment.SliceBounds;
import dev.skipprflink.job.segment.SliceReader;
import dev.skipprflink.sql.table.StatementTables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;

/** Finds the slices of the log whose bounds a filter made by {@link Filters} cannot rule out. */
final class SliceFilter {
  private final Expression filter;
  private final Map<String, Column> columns = new HashMap<>();

  /** {@code columns} hold every field that the filter names. */
  SliceFilter(Expression filter, List<Column> columns) {
    this.filter = filter;
    StatementTables.fields(columns)
        .forEach(field -> this.columns.put(ReadSchema.name(field), field));
  }

  /** Their places among the given ones, in order. */
  List<Integer> matching(LogLocation log, List<Slice> slices) {
    List<Integer> places = IntStream.range(0, slices.size()).boxed().toList();
    if (filter.op() == Expression.Operation.TRUE) {
      return places;
    }
    Map<Integer, Boolean> matches =
        Parallel.map(places, place -> mayPass(filter, SliceReader.bounds(log, slices.get(place))));
    return places.stream().filter(matches::get).toList();
  }

  private boolean mayPass(Expression part, SliceBounds slice) {
    if (part instanceof And and) {
      return mayPass(and.left(), slice) && mayPass(and.right(), slice);
    }
    if (part instanceof Or or) {
      return mayPass(or.left(), slice) || mayPass(or.right(), slice);
    }
    if (!(part instanceof UnboundPredicate<?> predicate)) {
      return part.op() != Expression.Operation.FALSE;
    }
    ColumnBounds bounds = slice.of(columns.get(predicate.ref().name()));
    Object value = predicate.literals() == null ? null : predicate.literal().value();
    return switch (predicate.op()) {
      case IS_NULL -> bounds.nulls();
      case NOT_NULL -> bounds.values();
      case IS_NAN -> bounds.mayHoldNaN();
      case LT -> bounds.mayHoldBelow(value, false);
      case LT_EQ -> bounds.mayHoldBelow(value, true);
      case GT -> bounds.mayHoldAbove(value, false);
      case GT_EQ -> bounds.mayHoldAbove(value, true);
      case EQ -> bounds.mayHoldBelow(value, true) && bounds.mayHoldAbove(value, true);
      case NOT_EQ -> bounds.mayHoldBelow(value, false) || bounds.mayHoldAbove(value, false);
      default -> true;
    };
  }
}
