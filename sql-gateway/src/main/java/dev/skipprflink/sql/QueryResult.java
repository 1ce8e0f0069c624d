package dev.skipprflink.sql;

import dev.skipprflink.sql.table.StatementTables;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

/** The rows of one statement, read as they are produced. Closing it ends the statement. */
public final class QueryResult implements AutoCloseable {
  /** Whether a statement needed the log. */
  public enum WalPin {
    LIVE,
    DRAINED
  }

  private final List<String> header;
  private final Optional<WalPin> walPin;
  private final Rows rows;
  private final Runnable release;
  private RowType type;
  private boolean isDocument;
  private boolean isStream;
  private BooleanSupplier isReady = () -> true;
  private boolean closed;

  /** {@code source} gives the next row, or null after the last. */
  QueryResult(
      List<String> header,
      Optional<WalPin> walPin,
      Supplier<List<Object>> source,
      Runnable release) {
    this.header = List.copyOf(header);
    this.walPin = walPin;
    this.rows = new Rows(source);
    this.release = release;
  }

  /** A result whose rows are at hand. */
  public static QueryResult of(List<String> header, List<List<Object>> rows) {
    Iterator<List<Object>> each = rows.iterator();
    return new QueryResult(
        header, Optional.empty(), () -> each.hasNext() ? each.next() : null, () -> {});
  }

  /** One cell, which is printed as JSON with no table around it. */
  static QueryResult ofDocument(Map<String, Object> document) {
    QueryResult result = of(List.of("document"), List.of(List.of(document)));
    result.isDocument = true;
    return result;
  }

  QueryResult typed(RowType type) {
    this.type = type;
    return this;
  }

  QueryResult streamed(BooleanSupplier hasRowAtHand) {
    isStream = true;
    isReady = hasRowAtHand;
    return this;
  }

  static Optional<WalPin> walPinOf(StatementTables tables) {
    return Optional.of(tables.readsLog() ? WalPin.LIVE : WalPin.DRAINED);
  }

  public List<String> header() {
    return header;
  }

  /** The SQL type of each column. Only a SELECT and a STREAM have them. */
  public Optional<List<LogicalType>> types() {
    return Optional.ofNullable(type).map(RowType::getChildren);
  }

  /** Whether the next row may be long in coming, so that each is to be shown at once. */
  public boolean isStream() {
    return isStream;
  }

  /** False if this is a stream whose next row has not come yet. */
  public boolean isReady() {
    return isReady.getAsBoolean();
  }

  public boolean isDocument() {
    return isDocument;
  }

  /** Empty for a statement that is not a query. */
  public Optional<WalPin> walPin() {
    return walPin;
  }

  /**
   * The one iterator over the rows. It throws a {@code SkipprException} if the query fails. A value
   * is null, a String, Boolean, Number, byte array or {@code java.time} value, a List for an array,
   * or a Map for a record or a map.
   */
  public Iterator<List<Object>> rows() {
    return rows;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release.run();
    }
  }

  private final class Rows implements Iterator<List<Object>> {
    private final Supplier<List<Object>> source;
    private List<Object> ahead;
    private boolean ended;

    Rows(Supplier<List<Object>> source) {
      this.source = source;
    }

    @Override
    public boolean hasNext() {
      if (ahead == null && !ended) {
        if (closed) {
          throw new IllegalStateException("The result is closed");
        }
        ahead = source.get();
        ended = ahead == null;
      }
      return ahead != null;
    }

    @Override
    public List<Object> next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      List<Object> row = ahead;
      ahead = null;
      return row;
    }
  }
}
