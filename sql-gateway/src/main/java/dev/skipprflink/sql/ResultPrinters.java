package dev.skipprflink.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;

/**
 * Prints a result in UTF-8 as its rows come. Nothing is printed for a query that fails before its
 * first row. Printing stops when the stream fails, as a pipe into {@code head} does; whoever owns
 * the stream decides whether that is an error.
 */
public final class ResultPrinters {
  private interface Format {
    void write(QueryResult result, Writer out) throws IOException;
  }

  private ResultPrinters() {}

  /** One JSON document on one line. A failure after the first row leaves it unfinished. */
  public static void plain(QueryResult result, PrintStream out) {
    print(result, out, PlainFormat::write);
  }

  /** An aligned table, with control characters escaped. */
  public static void table(QueryResult result, PrintStream out) {
    print(result, out, TableFormat::write);
  }

  private static void print(QueryResult result, PrintStream out, Format format) {
    try {
      Writer writer = new BufferedWriter(new OutputStreamWriter(new Checked(out), UTF_8));
      format.write(result, writer);
      writer.flush();
    } catch (IOException e) {
      if (!out.checkError()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** A PrintStream keeps its failures to itself. */
  private static final class Checked extends OutputStream {
    private final PrintStream out;

    Checked(PrintStream out) {
      this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      if (out.checkError()) {
        throw new IOException("the stream has failed");
      }
    }
  }
}
