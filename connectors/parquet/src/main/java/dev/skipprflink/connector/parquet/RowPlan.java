package dev.skipprflink.connector.parquet;

import dev.skipprflink.job.decode.TypedLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.schema.GroupType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.PrimitiveType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;

/** How the rows of a schema are put together, by the format's rules for lists and maps. */
final class RowPlan {
  private static final List<String> MAP_FIELDS = List.of("key", "value");

  /** How many fields on the way here may be absent, and how many of them repeat. */
  private record Levels(int definition, int repetition) {
    Levels inside(Type field) {
      return new Levels(
          definition + (field.isRepetition(Type.Repetition.REQUIRED) ? 0 : 1),
          repetition + (repeats(field) ? 1 : 0));
    }
  }

  private final List<ColumnDescriptor> leaves = new ArrayList<>();
  private final Node.Fields row;
  private final TypedLayout layout;

  RowPlan(MessageType schema) {
    this.row = fields(schema, names(schema), new Levels(0, 0));
    this.layout = new TypedLayout(row.columns());
  }

  /** The stored columns, in the order of the file. */
  List<ColumnDescriptor> leaves() {
    return leaves;
  }

  Node row() {
    return row;
  }

  TypedLayout layout() {
    return layout;
  }

  private Node.Fields fields(GroupType group, List<String> names, Levels levels) {
    Set<String> taken = new HashSet<>(names);
    Set<String> seen = new HashSet<>();
    List<Node.Field> fields = new ArrayList<>();
    for (int i = 0; i < group.getFieldCount(); i++) {
      String name = seen.add(names.get(i)) ? names.get(i) : unused(names.get(i), taken);
      Node.Placed value = field(group.getType(i), levels);
      if (value.from() < value.to()) {
        fields.add(new Node.Field(name, unused(name + "_nanos", taken), value));
      }
    }
    return new Node.Fields(fields);
  }

  /** A repeated field with no list around it is a list all the same. */
  private Node.Placed field(Type field, Levels outside) {
    Levels inside = outside.inside(field);
    return repeats(field)
        ? place(outside, () -> items(inside, place(inside, () -> content(field, inside))))
        : place(inside, () -> content(field, inside));
  }

  private Node content(Type type, Levels levels) {
    if (type.isPrimitive()) {
      return leaf(type.asPrimitiveType(), levels);
    }
    GroupType group = type.asGroupType();
    if (group.getFieldCount() == 1 && repeats(group.getType(0))) {
      LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
      Type entry = group.getType(0);
      Levels inside = levels.inside(entry);
      if (meaning instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
        return items(
            inside,
            isElement(entry, group)
                ? place(inside, () -> content(entry, inside))
                : field(entry.asGroupType().getType(0), inside));
      } else if (isMap(meaning, entry)) {
        return items(inside, place(inside, () -> fields(entry.asGroupType(), MAP_FIELDS, inside)));
      }
    }
    return fields(group, names(group), levels);
  }

  private Node leaf(PrimitiveType type, Levels levels) {
    leaves.add(
        new ColumnDescriptor(
            new String[] {type.getName()}, type, levels.repetition(), levels.definition()));
    return type.getLogicalTypeAnnotation()
            instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation
        ? new Node.Untyped(leaves.size() - 1)
        : new Node.Scalar(leaves.size() - 1, Scalars.of(type));
  }

  private Node.Placed place(Levels levels, Supplier<Node> plan) {
    int from = leaves.size();
    Node node = plan.get();
    return new Node.Placed(node, levels.definition(), from, leaves.size());
  }

  private static Node items(Levels inside, Node.Placed element) {
    return new Node.Items(
        inside.repetition(),
        new Node.Placed(element.node(), inside.definition(), element.from(), element.to()),
        element);
  }

  /** In the older forms of a list, the repeated field is the element, and does not wrap it. */
  private static boolean isElement(Type entry, GroupType list) {
    return entry.isPrimitive()
        || entry.asGroupType().getFieldCount() != 1
        || repeats(entry.asGroupType().getType(0))
        || entry.getName().equals("array")
        || entry.getName().equals(list.getName() + "_tuple");
  }

  private static boolean isMap(LogicalTypeAnnotation meaning, Type entry) {
    return (meaning instanceof LogicalTypeAnnotation.MapLogicalTypeAnnotation
            || meaning instanceof LogicalTypeAnnotation.MapKeyValueTypeAnnotation)
        && !entry.isPrimitive()
        && entry.asGroupType().getFieldCount() <= MAP_FIELDS.size();
  }

  private static boolean repeats(Type field) {
    return field.isRepetition(Type.Repetition.REPEATED);
  }

  private static List<String> names(GroupType group) {
    return group.getFields().stream().map(Type::getName).toList();
  }

  private static String unused(String wanted, Set<String> taken) {
    String name = wanted;
    for (int suffix = 2; !taken.add(name); suffix++) {
      name = wanted + "_" + suffix;
    }
    return name;
  }
}
