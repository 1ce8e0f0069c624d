package dev.skipprflink.job.format.csv;

import dev.skipprflink.job.decode.csv.CellReader;
import dev.skipprflink.job.decode.csv.Notation;
import dev.skipprflink.job.decode.csv.NumberReader;
import dev.skipprflink.job.decode.rules.Excerpts;
import dev.skipprflink.job.decode.rules.TimeParser;
import dev.skipprflink.job.format.ReadOptions;
import dev.skipprflink.job.schema.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Works out how a file writes numbers, and notes the columns that stay text for want of a key.
 *
 * <p>Files are judged one by one. So that {@code 1,234} is never read in two ways unremarked,
 * taking a mark for thousands is always noted, unless the config says so.
 */
public final class NotationFinder {
  private static final Set<String> COMMON_NULLS =
      Set.of("NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "\\N", "-");
  private static final Pattern CODE = Pattern.compile("[0+]\\d.*");
  private static final Pattern IP_ADDRESS = Pattern.compile("[12]?\\d?\\d(\\.[012]\\d\\d){3}");

  /** The cells of one column that are not null, by their look. */
  private record Sample(
      int place, String name, List<String> numbers, List<String> dates, List<String> texts) {
    boolean mostly(List<String> some) {
      return !some.isEmpty() && 2 * some.size() >= numbers.size() + dates.size() + texts.size();
    }
  }

  private final ReadOptions options;
  private final List<String> notes;
  private final List<Sample> columns = new ArrayList<>();

  /** Adds to {@code notes} when it is asked to {@link #find}. */
  public NotationFinder(
      List<String> names, List<Row> data, ReadOptions options, List<String> notes) {
    this.options = options;
    this.notes = notes;
    for (int place = 0; place < names.size(); place++) {
      Sample column =
          new Sample(
              place, names.get(place), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Row row : data) {
        String cell = row.cell(place);
        Look look = options.nullValues().contains(cell) ? Look.EMPTY : Look.of(cell);
        if (look == Look.NUMBER && !(cell.length() > 12 && IP_ADDRESS.matcher(cell).matches())) {
          column.numbers.add(cell);
        } else if (look != Look.EMPTY) {
          (look == Look.DATE ? column.dates : column.texts).add(cell);
        }
      }
      columns.add(column);
    }
  }

  public Notation find(char delimiter) {
    String mark = options.decimalSeparator();
    boolean grouped = !mark.isEmpty();
    if (mark.isEmpty()) {
      mark = decimalMark(delimiter);
      grouped = !mark.isEmpty() && showsGroups(mark);
      noteNumbers(mark, grouped);
    }
    noteDates();
    noteStrays();
    return new Notation(options.nullValues(), options.dateFormat(), plainNumbers(), mark, grouped);
  }

  private String decimalMark(char delimiter) {
    NumberReader point = new NumberReader(".", true);
    NumberReader comma = new NumberReader(",", true);
    boolean points = first(cell -> point.reads(cell) && !comma.reads(cell)).isPresent();
    boolean commas = first(cell -> comma.reads(cell) && !point.reads(cell)).isPresent();
    boolean doubtful =
        first(cell -> cell.contains(".") && point.reads(cell) && comma.reads(cell)).isPresent();
    if (delimiter == ',') {
      return doubtful && commas && !points ? "" : ".";
    }
    if (points != commas) {
      return points ? "." : ",";
    }
    return points || doubtful || delimiter == ';' ? "" : ".";
  }

  /** Whether some number has a thousands mark that can be nothing else. */
  private boolean showsGroups(String mark) {
    String other = mark.equals(".") ? "," : ".";
    NumberReader groups = new NumberReader(mark, true);
    return first(
            cell ->
                (cell.contains(mark)
                        ? cell.chars().anyMatch(it -> it == other.charAt(0) || isSpacer(it))
                        : cell.indexOf(other) != cell.lastIndexOf(other))
                    && groups.reads(cell))
        .isPresent();
  }

  private static boolean isSpacer(int character) {
    return character == ' ' || character == '\'' || character > 0x7F;
  }

  private void noteNumbers(String mark, boolean grouped) {
    NumberReader chosen = new NumberReader(mark, grouped);
    NumberReader point = new NumberReader(".", true);
    NumberReader comma = new NumberReader(",", true);
    first(cell -> !chosen.reads(cell) && (point.reads(cell) || comma.reads(cell)))
        .ifPresent(
            example ->
                notes.add(
                    example
                        + ", which is read as text, since its marks could mean more than one"
                        + " thing. Set the source's 'decimal_separator' to \".\" or \",\"."));
    if (grouped) {
      NumberReader plain = new NumberReader(mark, false);
      first(cell -> chosen.reads(cell) && !plain.reads(cell))
          .ifPresent(
              example ->
                  notes.add(
                      example
                          + ", which is read as a whole number, since the file has thousands marks."
                          + " Set the source's 'decimal_separator' to \""
                          + mark
                          + "\" to read every file so."));
    }
  }

  private void noteDates() {
    TimeParser iso = new TimeParser();
    String remedy =
        options.dateFormat().isEmpty()
            ? ", which is not ISO 8601 and is read as text. For dates, set the source's"
                + " 'date_format', such as dd/MM/yyyy or MM/dd/yyyy."
            : ", which does not match the source's 'date_format' and is read as text.";
    first(Sample::dates, cell -> iso.parse(cell) == ColumnType.Kind.STRING && !isDate(cell))
        .ifPresent(example -> notes.add(example + remedy));
  }

  /** One cell such as N/A, a unit or a total is enough to make a whole column text. */
  private void noteStrays() {
    for (Sample column : columns) {
      int values = column.numbers.size() + column.dates.size();
      if (!column.texts.isEmpty()
          && values > 0
          && (values >= 2 * column.texts.size() || COMMON_NULLS.containsAll(column.texts))
          && column.numbers.stream().noneMatch(CODE.asMatchPredicate())) {
        notes.add(
            example(column, column.texts.get(0))
                + (column.numbers.isEmpty() ? " among dates" : " among numbers")
                + ", which is read as text. If it means null, list it in the source's 'null_values'.");
        return;
      }
    }
  }

  /** The columns in which a number that matches the date pattern does so by chance. */
  private List<Integer> plainNumbers() {
    if (options.dateFormat().isEmpty()
        || Look.of(CellReader.pattern(options.dateFormat()).example()) != Look.NUMBER) {
      return List.of();
    }
    return columns.stream()
        .filter(it -> 2 * it.numbers.stream().filter(this::isDate).count() < it.numbers.size())
        .map(Sample::place)
        .toList();
  }

  private boolean isDate(String cell) {
    return !options.dateFormat().isEmpty()
        && CellReader.pattern(options.dateFormat()).toIso(cell).isPresent();
  }

  private Optional<String> first(Predicate<String> number) {
    return first(Sample::numbers, number);
  }

  /** Names the first such cell that has marks, among the columns that mostly hold its like. */
  private Optional<String> first(Function<Sample, List<String>> like, Predicate<String> wanted) {
    for (Sample column : columns) {
      if (column.mostly(like.apply(column))) {
        for (String cell : like.apply(column)) {
          if (!Look.isDigits(cell) && wanted.test(cell)) {
            return Optional.of(example(column, cell));
          }
        }
      }
    }
    return Optional.empty();
  }

  private static String example(Sample column, String cell) {
    return "Column '" + Excerpts.of(column.name) + "' has \"" + Excerpts.of(cell) + "\"";
  }
}
