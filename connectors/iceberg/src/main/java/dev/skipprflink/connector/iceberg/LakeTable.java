package dev.skipprflink.connector.iceberg;

import dev.skipprflink.job.connector.MarkerMovedException;
import dev.skipprflink.job.log.Marker;
import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/**
 * An Iceberg table as it was loaded. Its snapshot, marker and columns come from one metadata
 * version, as long as nobody refreshes {@link #table}.
 */
public final class LakeTable {
  private final Table table;
  private final PipelineProperties properties;
  private final String description;

  LakeTable(Table table, PipelineProperties properties, String description) {
    this.table = table;
    this.properties = properties;
    this.description = description;
  }

  public Table table() {
    return table;
  }

  PipelineProperties properties() {
    return properties;
  }

  /** Names the table in messages. */
  String description() {
    return description;
  }

  public Optional<Marker> marker() {
    return properties.marker(table.properties(), description);
  }

  /** Whether a pipeline other than this one has delivered to it. */
  boolean hasAnotherMarker() {
    return PipelineProperties.markers(table.properties()) > (marker().isPresent() ? 1 : 0);
  }

  /** The schema that the pipeline last gave this table, for when the log does not know it. */
  public TableSchema storedSchema() {
    return isForeign()
        ? allColumns()
        : withAlterations(ColumnLinks.schemaOf(table.schema(), storedLinks()));
  }

  /** Whether something other than a pipeline created it, and so decides its layout. */
  public boolean isForeign() {
    return PipelineProperties.isForeign(table.properties());
  }

  /** See {@link dev.skipprflink.job.connector.Destination#columnsToAdopt}. */
  public Optional<TableSchema> columnsToAdopt() {
    return isForeign() || (marker().isEmpty() && storedLinks().isEmpty())
        ? Optional.of(allColumns()).filter(schema -> !schema.columns().isEmpty())
        : Optional.empty();
  }

  private TableSchema allColumns() {
    List<StoredLayout> layouts = PipelineProperties.allLayouts(table.properties(), description);
    return withAlterations(
        TableColumns.of(
            table.schema(),
            storedLinks(),
            PipelineProperties.allLinks(table.properties(), description),
            field -> layouts.stream().anyMatch(layout -> layout.isDerived(field)),
            lastRemovedId()));
  }

  private TableSchema withAlterations(TableSchema schema) {
    return new TableSchema(
        schema.columns(), Math.max(schema.lastId(), lastRemovedId()), alterations());
  }

  private int lastRemovedId() {
    return alterations().removed().stream()
        .mapToInt(gone -> highestId(gone.column()))
        .max()
        .orElse(0);
  }

  private static int highestId(Column column) {
    return column.children().stream().mapToInt(LakeTable::highestId).reduce(column.id(), Math::max);
  }

  /** What the table has followed of ALTER TABLE. */
  Alterations alterations() {
    return properties.alterations(table.properties(), description);
  }

  /**
   * The Iceberg schema that reads this table's files in the shape of ours: our names and order,
   * with the table's field ids. Columns that the table lacks get unused ids, and so read as null.
   */
  public Schema projection(TableSchema ours) {
    ColumnLinks links = links(ours);
    int lastFieldId = ((HasTableOperations) table).operations().current().lastColumnId();
    return new Schema(
        IcebergTypes.fields(
            ours.columns(), column -> links.fieldId(column).orElse(lastFieldId + column.id())));
  }

  /**
   * Our schema, with the table's type wherever that is wider, and without the columns that a later
   * ALTER TABLE has removed. Batches are widened as they are read.
   */
  public TableSchema atLeastAsWide(TableSchema ours) {
    return ours.with(links(ours).atLeastAsWide(withoutRemoved(ours).columns()));
  }

  /** The table's fields for some of our top-level columns, which it has been prepared for. */
  List<Types.NestedField> fields(TableSchema ours, List<Integer> columnIds) {
    ColumnLinks links = links(ours);
    return columnIds.stream()
        .map(
            id ->
                ours.columns().stream()
                    .filter(column -> column.id() == id)
                    .findFirst()
                    .flatMap(links::fieldId)
                    .map(table.schema()::findField)
                    .orElseThrow(() -> new MarkerMovedException(description)))
        .toList();
  }

  static boolean hasRows(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot != null
        && (snapshot.summary() == null || !"0".equals(snapshot.summary().get("total-records")));
  }

  ColumnLinks links(TableSchema ours) {
    return links(ours, storedLinks());
  }

  ColumnLinks links(TableSchema ours, List<ColumnLinks.Link> known) {
    return new ColumnLinks(
        ReservedNames.avoid(withoutRemoved(ours), table, storedLayout(), known),
        table.schema(),
        known,
        alterations().revision(),
        field -> ReservedNames.namesAPartition(field, table),
        description);
  }

  /** Our schema, under the names that its columns can have in the table. */
  TableSchema underItsNames(TableSchema ours) {
    return ReservedNames.avoid(ours, table, storedLayout(), storedLinks());
  }

  private TableSchema withoutRemoved(TableSchema ours) {
    Alterations followed = alterations();
    return followed.revision() > ours.revision()
        ? ours.with(without(ours.columns(), followed))
        : ours;
  }

  private static List<Column> without(List<Column> columns, Alterations followed) {
    List<Column> left = new ArrayList<>();
    for (Column column : columns) {
      List<Column> children = without(column.children(), followed);
      if (!followed.hasRemoved(column) && children.isEmpty() == column.children().isEmpty()) {
        left.add(column.withChildren(children));
      }
    }
    return left;
  }

  StoredLayout storedLayout() {
    return properties.layout(table.properties(), description);
  }

  List<ColumnLinks.Link> storedLinks() {
    return properties.links(table.properties(), description);
  }
}
