package dev.skipprflink.job.decode;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.batch.ChangeKind;
import dev.skipprflink.job.batch.RowBatch;
import dev.skipprflink.job.decode.infer.DeclaredKeys;
import dev.skipprflink.job.decode.rules.AdoptedFields;
import dev.skipprflink.job.decode.rules.Excerpts;
import dev.skipprflink.job.decode.rules.FailureCode;
import dev.skipprflink.job.decode.rules.Fit;
import dev.skipprflink.job.decode.rules.Redirects;
import dev.skipprflink.job.decode.rules.Rejection;
import dev.skipprflink.job.decode.rules.Siblings;
import dev.skipprflink.job.decode.rules.Slot;
import dev.skipprflink.job.decode.rules.Value;
import dev.skipprflink.job.schema.Column;
import dev.skipprflink.job.schema.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Makes rows of one table's records, for as long as the schema that they are read into stays. */
final class TableWriter {
  private static final int MAX_VARIANTS = 32;

  private final String table;
  private final TableSchema schema;
  private final Records records;
  private final boolean siblings;

  /** Makes the ops for the columns that they are to see; null without ops. */
  private final BiFunction<TableSchema, RowEffects, OpsStage> ops;

  private final RowCollector usual;

  /** With ops: the collectors for records that use siblings, by the ids of those. */
  private final Map<Set<Integer>, RowCollector> variants = new HashMap<>();

  private final Slot root;
  private final RowEffects effects;
  private Layout lastLayout;

  /**
   * The columns that the layout declares if {@link DeclaredBytes} must convert some, or else none.
   */
  private List<Column> clashing;

  private Misfits misfits;
  private RowCollector lastUsed;

  TableWriter(
      String table,
      TableSchema schema,
      Records records,
      boolean siblings,
      BiFunction<TableSchema, RowEffects, OpsStage> ops,
      Consumer<RowBatch> out) {
    this.table = table;
    this.schema = schema;
    this.records = records;
    this.siblings = siblings;
    this.ops = ops;
    this.effects = new RowEffects(schema);
    this.usual =
        ops == null
            ? new RowCollector(
                table, schema, records.constants(), null, batch -> out.accept(effects.label(batch)))
            : throughOps(Set.of());
    this.root = ops == null ? usual.root() : Slot.root(schema);
  }

  String table() {
    return table;
  }

  TableSchema schema() {
    return schema;
  }

  long heldBytes() {
    return collectors().mapToLong(rows -> rows.batch().heldBytes()).sum();
  }

  void flush() {
    collectors().forEach(rows -> rows.batch().flush());
  }

  /** Whether the schemas of other tables could make a difference to this one. */
  boolean waitsForColumns() {
    return !collectors().allMatch(RowCollector::takesRows);
  }

  /** The fast way, which may decline any record. */
  boolean scan(Lines lines, RecordCursor record, int ordinal) {
    enter(lines.layout());
    if (!effects.mayScan(ordinal) || !clashing.isEmpty() || !misfits.isEmpty()) {
      return false;
    }
    expect(usual, effects.kindOf(ordinal));
    return usual.scan(lines, record, ordinal);
  }

  /** Returns false, and adds nothing, if the record needs a column that the schema lacks. */
  boolean add(Value.Fields parsed, Lines lines, int length, int ordinal) throws Rejection {
    enter(lines.layout());
    return add(parsed, effects.kindOf(ordinal), lines, length, ordinal);
  }

  /**
   * Deletes the row that a failed change was to replace, which must not pass for current. Returns
   * the failure with what became of that row.
   */
  Rejection withdraw(Value.Fields parsed, Lines lines, int ordinal, Rejection failure) {
    enter(lines.layout());
    if (failure.code() == FailureCode.INVALID_KEY) {
      return failure;
    }
    try {
      return failure.ofAChange(
          effects.kindOf(ordinal) != ChangeKind.DELETE
              && effects.hasKey(parsed)
              && add(parsed, ChangeKind.DELETE, lines, 0, ordinal));
    } catch (Rejection badKey) {
      return failure.ofAChange(false);
    }
  }

  /** Goes on with records of this layout. Refuses a transform that their key cannot go through. */
  @SuppressWarnings("ReferenceEquality") // It is told for every record.
  void enter(Layout layout) {
    if (layout == lastLayout) {
      return;
    }
    effects.enter(layout, this::flush);
    List<Column> declared = DeclaredKeys.redirect(records.reshape(layout.declared()), schema);
    clashing = DeclaredBytes.anyClash(declared, root) ? declared : List.of();
    misfits = Misfits.of(records.sourceTypes(layout, schema), schema, root);
    for (String field : effects.key().fields()) {
      if (records.constants().containsKey(field)) {
        throw new SkipprException(
            "inject_fields sets '"
                + field
                + "', which is part of the key of '"
                + table
                + "', so different rows would become one. Inject a field of another name.");
      }
    }
    usual.keyBy(effects.key().fields());
    lastLayout = layout;
  }

  private boolean add(Value.Fields parsed, ChangeKind kind, Lines lines, int length, int ordinal)
      throws Rejection {
    boolean deletes = kind == ChangeKind.DELETE;
    Value.Fields reshaped = Redirects.apply(records.reshape(parsed, root::knows), root);
    Value.Fields routed = misfits.route(deletes ? effects.keyOf(reshaped) : reshaped);
    Value.Fields record =
        AdoptedFields.arrange(
            clashing.isEmpty() ? routed : DeclaredBytes.convert(routed, clashing, root), root);
    Fit fit = deletes ? Fit.ofPart(record, root) : fit(record);
    if (fit.row().isEmpty()) {
      return false;
    }
    effects.checkKey(fit.row().get());
    RowCollector rows =
        ops == null || fit.usedSiblings().isEmpty() ? usual : variant(fit.usedSiblings());
    Fit own =
        ops == null || rows.root().columns() == root.columns()
            ? fit
            : Fit.of(misfits.restore(record), rows.root());
    if (own.row().isEmpty()) {
      throw new Rejection(
          FailureCode.TYPE_MISMATCH,
          "A field has values of several types in this one record, and ops need it to have one: "
              + Excerpts.of(String.join(", ", own.missing())));
    }
    expect(rows, kind);
    rows.add(own, lines, length, ordinal);
    return true;
  }

  /** Changes must keep their order, so only one collector at a time holds any. */
  private void expect(RowCollector rows, ChangeKind kind) {
    if (effects.effect().changes()) {
      if (lastUsed != null && !lastUsed.equals(rows)) {
        lastUsed.batch().flush();
      }
      lastUsed = rows;
      effects.expect(rows.batch().nextRow(), kind);
    }
  }

  private Stream<RowCollector> collectors() {
    return Stream.concat(Stream.of(usual), variants.values().stream());
  }

  private RowCollector variant(Set<Integer> usedSiblings) {
    if (variants.size() >= MAX_VARIANTS && !variants.containsKey(usedSiblings)) {
      variants.values().forEach(rows -> rows.batch().flush());
      variants.clear();
    }
    return variants.computeIfAbsent(usedSiblings, this::throughOps);
  }

  private RowCollector throughOps(Set<Integer> usedSiblings) {
    TableSchema input = OpsInput.of(schema, usedSiblings);
    return new RowCollector(table, input, records.constants(), ops.apply(input, effects), null);
  }

  private Fit fit(Value.Fields record) throws Rejection {
    try {
      return Fit.of(record, root);
    } catch (Rejection mismatch) {
      return Fit.of(Siblings.route(record, root, siblings), root);
    }
  }
}
