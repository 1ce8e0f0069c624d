package dev.skipprflink.job.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A pipeline's schema, once the columns of a table that it did not create have won over it. Fields
 * that the table lacks stay, after the table's. Adopting the same columns again changes nothing.
 *
 * @param keepsColumns whether all saved columns are still there, so that stored rows can be read
 * @param keepsRows whether rows of the saved schema also meet the table's other demands
 */
public record Adoption(TableSchema schema, boolean keepsColumns, boolean keepsRows) {
  public static Adoption of(TableSchema saved, TableSchema theirs) {
    if (saved.hasAdoptedColumns() && theirs.revision() < saved.revision()) {
      return new Adoption(saved, true, true); // The table has yet to follow an ALTER TABLE.
    }
    Merge merge = new Merge(saved.lastId());
    List<Column> columns = merge.fields(saved.columns(), theirs.columns());
    Set<Integer> ids = new TableSchema(columns, 0).fieldPaths().keySet();
    return new Adoption(
        saved.with(FreeNames.give(columns, ids), merge.lastId),
        merge.keepsColumns,
        merge.keepsColumns && !merge.demandsMore);
  }

  private static final class Merge {
    /** The ways to find the saved column for one of the table's, the surest first. */
    private static final List<Function<Column, String>> TWIN_KEYS =
        List.of(Column::nameInTable, column -> column.source().toLowerCase(Locale.ROOT));

    private int lastId;
    private boolean keepsColumns = true;
    private boolean demandsMore;

    Merge(int lastId) {
      this.lastId = lastId;
    }

    List<Column> fields(List<Column> saved, List<Column> theirs) {
      Map<Integer, Column> left = new LinkedHashMap<>();
      saved.forEach(column -> left.put(column.id(), column));
      Map<Integer, Column> twins = takeTwins(left, theirs);
      List<Column> merged = new ArrayList<>();
      Set<String> retyped = new HashSet<>();
      for (Column their : theirs) {
        Column twin = twins.get(their.id());
        if (twin != null && fits(twin, their)) {
          merged.add(keep(twin, their));
          continue;
        }
        merged.add(renumber(their));
        demandsMore |= their.required() || their.adopted().fallback() != null;
        if (twin != null) {
          keepsColumns = false;
          retyped.add(twin.source());
        }
      }
      for (Column extra : left.values()) {
        // A sibling goes with its column, and so does a column that only an earlier table had.
        boolean stays = !retyped.contains(extra.source()) && extra.adopted() == null;
        keepsColumns &= stays;
        if (stays) {
          merged.add(extra);
        }
      }
      return merged;
    }

    /** By the id of the table's column. */
    private static Map<Integer, Column> takeTwins(Map<Integer, Column> left, List<Column> theirs) {
      Map<Integer, Column> twins = new HashMap<>();
      for (Function<Column, String> key : TWIN_KEYS) {
        Map<String, Column> byKey = new HashMap<>();
        left.values().forEach(column -> byKey.putIfAbsent(key.apply(column), column));
        for (Column their : theirs) {
          if (!twins.containsKey(their.id()) && byKey.containsKey(key.apply(their))) {
            twins.put(their.id(), left.remove(byKey.remove(key.apply(their)).id()));
          }
        }
      }
      return twins;
    }

    private static boolean fits(Column ours, Column their) {
      return (ours.type().equals(their.type()) || ours.type().widensTo(their.type()))
          && ours.form() == their.form()
          && (ours.form() != Adopted.Form.FIXED
              || ours.adopted().length() == their.adopted().length())
          && (ours.kind() != ColumnType.Kind.ARRAY || fits(ours.element(), their.element()));
    }

    private Column keep(Column ours, Column their) {
      demandsMore |= their.required() && !ours.required();
      return new Column(
          ours.id(),
          their.name(),
          ours.source().equalsIgnoreCase(their.source()) ? ours.source() : their.source(),
          their.type(),
          their.kind() == ColumnType.Kind.ARRAY
              ? List.of(keep(ours.element(), their.element()))
              : fields(ours.children(), their.children()),
          their.adopted());
    }

    private Column renumber(Column their) {
      int id = ++lastId;
      List<Column> children = their.children().stream().map(this::renumber).toList();
      return new Column(id, their.name(), their.source(), their.type(), children, their.adopted());
    }
  }
}
