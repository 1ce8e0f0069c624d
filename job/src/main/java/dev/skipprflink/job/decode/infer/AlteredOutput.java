package dev.skipprflink.job.decode.infer;

import dev.skipprflink.job.schema.Alterations;
import dev.skipprflink.job.schema.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Where ALTER TABLE sends the fields of one record that come out of the ops, and that have no
 * column of just their name and type. Nothing is converted here: a reader widens what is narrower.
 */
final class AlteredOutput {
  private final Alterations alterations;
  private final List<Alterations.Removed> removed;
  private final List<Column> saved;
  private final Set<String> givenNames;
  private final Set<Integer> taken = new HashSet<>();

  AlteredOutput(Alterations alterations, int record, List<Column> saved, Set<String> givenNames) {
    this.alterations = alterations;
    this.removed = alterations.removedFrom(record);
    this.saved = saved;
    this.givenNames = givenNames;
  }

  /**
   * The place of the saved column that takes the field.
   *
   * @param alike the places of the columns of its name, none of which has its type
   */
  Optional<Integer> placeFor(Column field, List<Integer> alike) {
    if (!alterations.touchColumns()) {
      return Optional.empty();
    }
    Optional<Alterations.Removed> former = former(field, alike);
    Optional<Integer> place =
        IntStream.range(0, saved.size())
            .boxed()
            .filter(i -> !taken.contains(i) && holds(saved.get(i), field))
            .filter(
                i -> {
                  Column column = saved.get(i);
                  if (former.isPresent()) {
                    return former.get().into() == column.id()
                        && (alike.contains(i) || isFree(column));
                  }
                  return alike.contains(i)
                      ? alterations.widened().contains(column.leaf().id())
                      : alterations.namesOf(column).contains(field.name()) && isFree(column);
                })
            .findFirst();
    place.ifPresent(taken::add);
    return place;
  }

  /** If its column was dropped: the field, under an id and a name that no column has. */
  Optional<Column> droppedFor(Column field, List<Integer> alike) {
    return former(field, alike)
        .filter(gone -> gone.into() == Alterations.NOWHERE)
        .map(gone -> unread(field).named("\0" + field.name()));
  }

  private static Column unread(Column field) {
    return new Column(
        -1 - field.id(),
        field.name(),
        field.name(),
        field.type(),
        field.children().stream().map(AlteredOutput::unread).toList());
  }

  /** Of a field that still has columns, only the sibling of its type counts. */
  private Optional<Alterations.Removed> former(Column field, List<Integer> alike) {
    return removed.stream()
        .filter(
            gone ->
                field.name().equals(alterations.outputName(gone.column()))
                    || field.name().equals(gone.column().source()))
        .filter(gone -> alike.isEmpty() || gone.column().isTypedAs(field))
        .reduce((older, newer) -> newer);
  }

  /** Whether no other field that comes out fills it. */
  private boolean isFree(Column column) {
    return !givenNames.contains(alterations.outputName(column))
        && !givenNames.contains(column.source());
  }

  private static boolean holds(Column column, Column field) {
    return column.holds(field) && column.form() == field.form();
  }
}
