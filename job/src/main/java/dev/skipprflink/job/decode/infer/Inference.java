package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.decode.json.JsonCursor;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Limits;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.ColumnType.Kind;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out which columns some records add to a saved schema. The same records in the same order
 * give the same result, and memory is bounded by the limits, however many records there are.
 */
public final class Inference {
  private final TableSchema saved;
  private final Slot savedRoot;
  private final Shape root;
  private final Set<Slot> newSiblings = new HashSet<>();
  private final ShapeScanner scanner = new ShapeScanner(newSiblings);
  private int siblingColumns;
  private int spareHollowPlaces = Limits.MAX_COLUMNS;
  private boolean grown;

  public Inference(TableSchema saved) {
    this(saved, List.of());
  }

  /** A number in one of the {@code timeFields}, which are dotted paths, is a time if it can be. */
  public Inference(TableSchema saved, List<String> timeFields) {
    this.saved = saved;
    this.savedRoot = Slot.root(saved);
    this.root = new Shape("", savedRoot);
    root.fieldColumns = savedRoot.columns();
    root.setTimePaths(timeFields);
  }

  public Slot savedRoot() {
    return savedRoot;
  }

  /** Whether this top-level key has been seen, saved or not. */
  public boolean knows(String key) {
    return root.field(key) != null || savedRoot.knows(key);
  }

  /** A quick test: true only if the JSON record at the cursor need not be added. */
  public boolean isFamiliar(JsonCursor in) {
    return scanner.isFamiliar(in, root);
  }

  /** The same test for a flat record, whose cells have these keys. */
  public boolean isFamiliar(List<String> keys, FlatRecord in) {
    return FlatShapes.isFamiliar(keys, in, root, scanner);
  }

  /**
   * Takes in one record.
   *
   * @throws Rejection if it is a deadletter, in which case nothing has changed
   */
  public void add(Value.Fields record) throws Rejection {
    Fit fit = Fit.of(record, savedRoot);
    int withSiblings = siblingColumns;
    for (Slot longs : fit.missingSiblings()) {
      withSiblings += newSiblings.contains(longs) ? 0 : longs.columns();
    }
    ShapeUpdate update = new ShapeUpdate(spareHollowPlaces);
    try {
      // The first key of a path has no dot before it.
      update.add(root, record, -1);
      int columns = root.fieldColumns + withSiblings;
      if (columns > Math.max(Limits.MAX_COLUMNS, savedRoot.columns())) {
        throw Rejection.tooManyColumns();
      }
      if (columns + elementCells(root, record) > Limits.MAX_CELLS) {
        throw Rejection.tooManyCells();
      }
    } catch (Rejection pastLimit) {
      update.undo();
      throw pastLimit;
    }
    spareHollowPlaces -= update.hollowPlaces();
    newSiblings.addAll(fit.missingSiblings());
    siblingColumns = withSiblings;
    grown |= fit.row().isEmpty();
  }

  /** The saved schema, with the new columns after the old ones of each record. */
  public TableSchema schema() {
    return grown ? SchemaExtension.of(saved, root, newSiblings) : saved;
  }

  private static long elementCells(Shape shape, Value value) {
    long cells = 0;
    if (shape.kind == Kind.RECORD && value instanceof Value.Fields object) {
      for (Map.Entry<String, Value> entry : object.fields().entrySet()) {
        Shape field = shape.field(entry.getKey());
        cells += field == null ? 0 : elementCells(field, entry.getValue());
      }
    } else if (shape.kind == Kind.ARRAY && value instanceof Value.Items array) {
      cells = (long) array.items().size() * shape.element.columns();
      for (Value item : array.items()) {
        cells += elementCells(shape.element, item);
      }
    }
    return cells;
  }
}
