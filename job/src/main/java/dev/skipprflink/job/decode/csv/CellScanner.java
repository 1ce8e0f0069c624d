package dev.skipprflink.job.decode.csv;

import dev.skipprflink.job.decode.build.BatchBuilder;
import dev.skipprflink.job.decode.build.BitsBuilder;
import dev.skipprflink.job.decode.build.ColumnBuilder;
import dev.skipprflink.job.decode.build.DecimalBuilder;
import dev.skipprflink.job.decode.build.TableBuilder;
import dev.skipprflink.job.decode.build.TextBuilder;
import dev.skipprflink.job.decode.json.Numeral;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.schema.Adopted;
import dev.skipprflink.job.schema.ColumnType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The fast way from cells to a row: bytes go straight into the builders. It takes a row only if
 * {@link Fit} would make the same of it, and may decline any.
 */
final class CellScanner {
  private final BatchBuilder batch;
  private final int rowCells;

  /** By the place of the cell; null where the schema has no column. */
  private final ColumnType[] types;

  private final boolean[] ignored;
  private final ColumnBuilder[] builders;

  /** The columns that take the fractions of long columns. */
  private final BitsBuilder[] siblings;

  /** One for each cell of an {@link Slot#isExpected expected} column, and how many a row needs. */
  private final int[] expected;

  private final int allExpected;

  CellScanner(List<String> names, TableBuilder table) {
    expected = new int[names.size()];
    allExpected = table.root().expected().size();
    Set<Slot> taken = new HashSet<>();
    batch = table.batch();
    rowCells = table.root().columns();
    types = new ColumnType[names.size()];
    ignored = new boolean[names.size()];
    builders = new ColumnBuilder[names.size()];
    siblings = new BitsBuilder[names.size()];
    for (int i = 0; i < names.size(); i++) {
      ignored[i] = table.root().ignores(names.get(i));
      Slot slot = table.root().fieldInAnyCase(names.get(i));
      if (slot != null && slot.form() == Adopted.Form.PLAIN && taken.add(slot)) {
        expected[i] = slot.isExpected() ? 1 : 0;
        types[i] = slot.type();
        builders[i] = batch.columns().field(slot.position());
        siblings[i] =
            slot.sibling()
                .filter(sibling -> sibling.kind() == ColumnType.Kind.DOUBLE)
                .map(sibling -> (BitsBuilder) batch.columns().field(sibling.position()))
                .orElse(null);
      }
    }
  }

  /** Adds the row, which is of so many bytes, or changes nothing. */
  boolean scan(CellReader in, int rowBytes) {
    int row = batch.nextRow();
    int filled = in.filled();
    int missing = allExpected;
    for (int cell = 0; cell < filled; cell++) {
      if (in.select(cell) && !ignored[cell]) {
        if (types[cell] == null || !take(in, cell, row)) {
          undo(cell, row);
          return false;
        }
        missing -= expected[cell];
      }
    }
    if (missing > 0 || !batch.hasKey()) {
      undo(filled, row);
      return false;
    }
    batch.endRow(rowBytes, rowCells);
    return true;
  }

  private void undo(int cells, int row) {
    for (int cell = 0; cell < cells; cell++) {
      if (builders[cell] != null) {
        builders[cell].truncate(row);
      }
      if (siblings[cell] != null) {
        siblings[cell].truncate(row);
      }
    }
  }

  private boolean take(CellReader in, int cell, int row) {
    ColumnBuilder builder = builders[cell];
    ColumnType.Kind kind = types[cell].kind();
    return switch (kind) {
      case STRING -> {
        in.copyTo((TextBuilder) builder, row);
        yield true;
      }
      case LONG -> whole(in.number(), cell, row);
      case DOUBLE -> fraction(in.number(), builder, row);
      case INT, FLOAT -> narrow(in.number(), kind, builder, row);
      case DECIMAL -> decimal(in.number(), cell, row);
      case BOOLEAN -> in.isTrue() ? set(builder, row, 1) : (in.isFalse() && set(builder, row, 0));
      case DATE -> in.time() == kind && set(builder, row, in.timeBits());
      case TIMESTAMP, TIMESTAMPTZ ->
          in.time() == kind ? set(builder, row, in.timeBits()) : epoch(in.number(), builder, row);
      default -> false;
    };
  }

  private boolean whole(Numeral number, int cell, int row) {
    if (number == null) {
      return false;
    }
    if (number.convertToLong()) {
      return set(builders[cell], row, number.bits());
    }
    return siblings[cell] != null && number.isFraction() && fraction(number, siblings[cell], row);
  }

  private static boolean fraction(Numeral number, ColumnBuilder builder, int row) {
    return number != null && number.convertToDouble() && set(builder, row, number.bits());
  }

  private static boolean narrow(
      Numeral number, ColumnType.Kind kind, ColumnBuilder builder, int row) {
    return number != null
        && (kind == ColumnType.Kind.FLOAT
            ? number.convertToFloat()
            : number.convertToLong() && (int) number.bits() == number.bits())
        && set(builder, row, number.bits());
  }

  private static boolean epoch(Numeral number, ColumnBuilder builder, int row) {
    return number != null && number.convertToEpochMicros() && set(builder, row, number.bits());
  }

  private boolean decimal(Numeral number, int cell, int row) {
    if (number == null || !number.convertToUnscaled(types[cell].precision(), types[cell].scale())) {
      return false;
    }
    ((DecimalBuilder) builders[cell]).set(row, number.highBits(), number.bits());
    return true;
  }

  private static boolean set(ColumnBuilder builder, int row, long bits) {
    ((BitsBuilder) builder).set(row, bits);
    return true;
  }
}
