package dev.skipprflink.connector.iceberg.parquet;

import dev.skipprflink.job.schema.ColumnType;
import java.io.IOException;
import java.util.Arrays;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesInput;
import org.apache.iceberg.shaded.org.apache.parquet.bytes.BytesUtils;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.Encoding;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV1;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DataPageV2;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.DictionaryPage;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReader;

/** Reads the pages of one column chunk, and gathers the levels and values of a batch's rows. */
final class LeafReader {
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final DenseValues dictionary;

  private final ByteSink page = new ByteSink();
  private final DenseValues pageValues;
  private int[] pageRepetitions = new int[0];
  private int[] pageDefinitions = new int[0];
  private int[] pageIds = new int[0];
  private boolean pageHasIds;
  private int pageSize;
  private int pagePresent;
  private int nextEntry;
  private int nextValue;

  private final DenseValues values;
  private int[] repetitions = new int[0];
  private int[] definitions = new int[0];
  private int size;

  LeafReader(ColumnDescriptor column, ColumnType.Kind kind, PageReader pages) throws IOException {
    this.column = column;
    this.pages = pages;
    this.dictionary = new DenseValues(kind);
    this.pageValues = new DenseValues(kind);
    this.values = new DenseValues(kind);
    DictionaryPage stored = pages.readDictionaryPage();
    if (stored != null) {
      load(stored.getBytes());
      dictionary.readPlain(
          column.getPrimitiveType(), page.array(), 0, page.size(), stored.getDictionarySize());
    } else if (kind == ColumnType.Kind.BOOLEAN) {
      dictionary.holdBothBooleans();
    }
    dictionary.becomeDictionary();
  }

  /** The most memory that the chunk can take beyond its stored bytes, were it one batch. */
  double expandedBytes() {
    return (double) pages.getTotalValueCount() * (2 * Integer.BYTES + dictionary.longest());
  }

  DenseValues values() {
    return values;
  }

  /** Of the batch: its number of entries. */
  int size() {
    return size;
  }

  /** All zero outside arrays. */
  int[] repetitions() {
    return repetitions;
  }

  int[] definitions() {
    return definitions;
  }

  void startBatch() {
    size = 0;
    values.clear();
  }

  /** Moves past the next rows, and adds them to the batch if they are wanted. */
  void advance(int rows, boolean wanted) throws IOException {
    boolean repeats = column.getMaxRepetitionLevel() > 0;
    int left = rows;
    // A row of arrays may go on in the next page, so only the start of another ends it.
    while ((left > 0 || repeats) && (nextEntry < pageSize || readPage())) {
      int end = nextEntry;
      if (repeats) {
        // No entry starts more than one row, so this many can be taken unseen.
        while (left > 0 && end < pageSize) {
          int from = end;
          end += Math.min(left, pageSize - end);
          left -= countBelow(pageRepetitions, from, end, 1);
        }
        while (left == 0 && end < pageSize && pageRepetitions[end] > 0) {
          end++;
        }
      } else {
        end += Math.min(left, pageSize - end);
        left -= end - nextEntry;
      }
      moveTo(end, wanted);
      if (end < pageSize) {
        break;
      }
    }
    if (left > 0) {
      throw new IllegalStateException("the column " + column + " ends before its row group");
    }
  }

  private void moveTo(int end, boolean wanted) {
    int entries = end - nextEntry;
    int present = pagePresent == pageSize ? entries : countPresent(nextEntry, end);
    if (wanted) {
      if (definitions.length < size + entries) {
        definitions = Arrays.copyOf(definitions, Math.max(size + entries, size + size / 2));
        repetitions = Arrays.copyOf(repetitions, definitions.length);
      }
      System.arraycopy(pageDefinitions, nextEntry, definitions, size, entries);
      if (column.getMaxRepetitionLevel() > 0) {
        System.arraycopy(pageRepetitions, nextEntry, repetitions, size, entries);
      }
      size += entries;
      if (pageHasIds) {
        values.addPicked(dictionary, pageIds, nextValue, present);
      } else {
        values.addRange(pageValues, nextValue, present);
      }
    }
    nextEntry = end;
    nextValue += present;
  }

  private int countPresent(int from, int end) {
    return end - from - countBelow(pageDefinitions, from, end, column.getMaxDefinitionLevel());
  }

  private static int countBelow(int[] levels, int from, int end, int level) {
    int count = 0;
    for (int i = from; i < end; i++) {
      count += (levels[i] - level) >>> 31;
    }
    return count;
  }

  private boolean readPage() throws IOException {
    DataPage next = pages.readPage();
    if (next == null) {
      return false;
    }
    pageSize = next.getValueCount();
    nextEntry = 0;
    nextValue = 0;
    if (pageDefinitions.length < pageSize) {
      pageDefinitions = new int[pageSize];
      pageRepetitions = new int[pageSize];
      pageIds = new int[pageSize];
    }
    if (next instanceof DataPageV2 second) {
      load(second.getRepetitionLevels());
      readLevels(0, column.getMaxRepetitionLevel(), pageRepetitions);
      load(second.getDefinitionLevels());
      readLevels(0, column.getMaxDefinitionLevel(), pageDefinitions);
      load(second.getData());
      readValues(0, second.getDataEncoding());
    } else {
      DataPageV1 first = (DataPageV1) next;
      load(first.getBytes());
      int at =
          readSizedLevels(
              0, first.getRlEncoding(), column.getMaxRepetitionLevel(), pageRepetitions);
      at =
          readSizedLevels(
              at, first.getDlEncoding(), column.getMaxDefinitionLevel(), pageDefinitions);
      readValues(at, first.getValueEncoding());
    }
    return true;
  }

  private void load(BytesInput stored) throws IOException {
    int length = Math.toIntExact(stored.size());
    page.resize(0);
    page.reserve(length);
    stored.writeAllTo(page);
  }

  /** Returns where they end. */
  private int readSizedLevels(int from, Encoding encoding, int maxLevel, int[] levels) {
    if (maxLevel == 0) {
      return from;
    } else if (encoding != Encoding.RLE) {
      throw new IllegalStateException("the levels of " + column + " are stored as " + encoding);
    }
    readLevels(from + Integer.BYTES, maxLevel, levels);
    return from + Integer.BYTES + ByteSink.getInt(page.array(), from);
  }

  private void readLevels(int from, int maxLevel, int[] levels) {
    if (maxLevel > 0) {
      RunDecoder.decode(
          page.array(), from, BytesUtils.getWidthFromMaxInt(maxLevel), levels, pageSize);
    }
  }

  private void readValues(int from, Encoding encoding) {
    int present = countPresent(0, pageSize);
    pagePresent = present;
    pageHasIds = encoding != Encoding.PLAIN;
    if (encoding == Encoding.PLAIN) {
      pageValues.readPlain(column.getPrimitiveType(), page.array(), from, page.size(), present);
    } else if (encoding == Encoding.RLE) {
      RunDecoder.decode(page.array(), from + Integer.BYTES, 1, pageIds, present);
    } else {
      RunDecoder.decode(page.array(), from + 1, page.array()[from], pageIds, present);
      if (countBelow(pageIds, 0, present, dictionary.count()) < present) {
        throw new IllegalStateException(
            "a page of " + column + " names a value that its dictionary lacks");
      }
    }
  }
}
