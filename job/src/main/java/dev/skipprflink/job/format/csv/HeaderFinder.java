package dev.skipprflink.job.format.csv;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells a file's titles, its header and its data apart. */
public final class HeaderFinder {
  private static final int MAX_TITLES = 50;
  private static final int ROWS_BELOW = 20;
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private final List<Row> rows;
  private final List<String> nullTexts;

  /** Takes at least one row. */
  public HeaderFinder(List<Row> rows, List<String> nullTexts) {
    this.rows = rows;
    this.nullTexts = nullTexts;
  }

  /** How many rows are titles or comments. The next is the header, or else the first of data. */
  public int titles() {
    int width = Delimiters.usualWidth(rows);
    int comments = 0;
    while (comments < rows.size() - 1 && isComment(comments, width)) {
      comments++;
    }
    int fullest = 0;
    for (int index = comments; index < Math.min(rows.size(), comments + MAX_TITLES); index++) {
      Row row = rows.get(index);
      boolean wider = fullest < width && row.filled() > fullest;
      if (index > comments
          && (wider ? endsTitles(comments, index, fullest) : endsDetails(comments, index))) {
        return index;
      }
      if (row.filled() > 1 && !look(row.cell(0)).isName()) {
        break;
      }
      fullest = isComment(index, width) ? fullest : Math.max(fullest, row.filled());
    }
    return comments;
  }

  /** Whether the rows above are pairs such as {@code Account,123}, on top of a narrow table. */
  private boolean endsDetails(int first, int index) {
    Row row = rows.get(index);
    List<Row> below = row.afterBlank() && row.filled() > 1 ? below(index) : List.of();
    return !below.isEmpty()
        && values(index) == 0
        && (values(first) > 0 || rows.get(first).cell(0).endsWith(":"))
        && rows.subList(first, index).stream().allMatch(above -> above.filled() <= 2)
        && below.stream().noneMatch(other -> look(other.cell(0)).isName());
  }

  private boolean isComment(int index, int width) {
    Row row = rows.get(index);
    if (!row.startsLikeComment()) {
      return false;
    }
    if (width == 1) {
      return row.cell(0).contains(" ");
    }
    return row.filled() == 1
        || (index + 1 < rows.size()
            && row.cell(0).contains(" ")
            && (row.width() < width
                || rows.get(index + 1).startsLikeComment()
                || (namesOverValues(index + 1) > 0 && values(index + 1) == 0)));
  }

  /** Whether this row is a header, and those above it, of so many cells at most, are not. */
  private boolean endsTitles(int first, int index, int titleCells) {
    Row row = rows.get(index);
    List<Row> below = below(index);
    if ((values(index) > 0 && !hasPeriodsAsNames(index))
        || 2 * below.stream().filter(other -> other.width() > 1).count() < below.size()
        || 2 * below.stream().filter(other -> other.filled() > row.width()).count()
            > below.size()) {
      return false;
    }
    boolean plainly = namesOverValues(index) > 0 || hasPeriodsAsNames(index);
    boolean narrow = 2 * titleCells <= row.filled();
    if (row.afterBlank() && (below.isEmpty() || !below.stream().allMatch(Row::afterBlank))) {
      return plainly || narrow;
    }
    if (plainly) {
      return narrow || rows.subList(first, index).stream().allMatch(it -> it.width() < row.width());
    }
    // All is text. A header with empty names, or one column with commas in it, would look the same.
    return titleCells == 1
        && (below.size() >= index - first
            || (below.isEmpty() && index == first + 1 && row.filled() > 2))
        && (row.filled() > 2 || (rows.get(first).width() == 1 && !row.padded()));
  }

  /** Whether the row is more like the rows below it than like their header. */
  public boolean isData(int index) {
    int values = values(index);
    if (values > 0) {
      int names = namesOverValues(index);
      return values > names && !hasPeriodsAsNames(index) && !(names > 0 && countsUp(index));
    }
    Row row = rows.get(index);
    List<Row> below = below(index);
    int recurring = 0;
    for (int column = 0; column < row.width(); column++) {
      int place = column;
      String cell = row.cell(place);
      if (!cell.isEmpty() && below.stream().anyMatch(other -> other.cell(place).equals(cell))) {
        recurring++;
      }
    }
    return recurring > 1 && namesOverValues(index) == 0;
  }

  /** Whether a row that was taken for the header could well be something else. */
  public boolean isDoubtful(int index) {
    Row row = rows.get(index);
    return values(index) > 0
        || (index + 1 < rows.size()
            && 2 * row.filled() <= rows.get(index + 1).filled()
            && values(index + 1) == 0);
  }

  /** How many of the row's cells look like values, not names. */
  private int values(int index) {
    return (int) rows.get(index).cells().stream().filter(cell -> !look(cell).isName()).count();
  }

  /** How many of the row's cells are text, above a column that is mostly not. */
  public int namesOverValues(int index) {
    Row row = rows.get(index);
    List<Row> below = below(index);
    int count = 0;
    for (int column = 0; column < row.width(); column++) {
      int balance = 0;
      if (look(row.cell(column)) == Look.TEXT) {
        for (Row other : below) {
          Look look = look(other.cell(column));
          balance += look == Look.TEXT ? -1 : look == Look.EMPTY ? 0 : 1;
        }
      }
      count += balance > 0 ? 1 : 0;
    }
    return count;
  }

  /** As in {@code country,2030,2031}: several years or dates, above cells that are not. */
  private boolean hasPeriodsAsNames(int index) {
    Row row = rows.get(index);
    List<Row> below = below(index);
    int periods = 0;
    for (int column = 0; column < row.width(); column++) {
      int place = column;
      if (isPeriod(row.cell(place))
          && 2 * below.stream().filter(it -> isPeriod(it.cell(place))).count() < below.size()
          && below.stream().anyMatch(it -> look(it.cell(place)) == Look.NUMBER)) {
        periods++;
      }
    }
    return periods > 1 && periods + 2 >= values(index);
  }

  /** As in {@code id,1,2,3}. */
  private boolean countsUp(int index) {
    List<String> values =
        rows.get(index).cells().stream().filter(cell -> !look(cell).isName()).toList();
    int first = values.get(0).equals("0") ? 0 : 1;
    return IntStream.range(0, values.size())
        .allMatch(i -> values.get(i).equals(Integer.toString(first + i)));
  }

  private boolean isPeriod(String cell) {
    return look(cell) == Look.DATE || look(cell) == Look.TIME || YEAR.matcher(cell).matches();
  }

  /** The next few rows, without those that repeat this one. */
  private List<Row> below(int index) {
    List<String> cells = rows.get(index).cells();
    return rows.subList(index + 1, Math.min(rows.size(), index + 1 + ROWS_BELOW)).stream()
        .filter(row -> !row.cells().equals(cells))
        .toList();
  }

  private Look look(String cell) {
    return nullTexts.contains(cell) ? Look.EMPTY : Look.of(cell);
  }
}
