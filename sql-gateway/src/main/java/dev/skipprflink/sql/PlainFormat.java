package dev.skipprflink.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.skipprflink.sql.result.Cells;
import java.io.IOException;
import java.io.Writer;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The {@code --plain} document: a header, and rows whose cells are strings or null. */
final class PlainFormat {
  private PlainFormat() {}

  static void write(QueryResult result, Writer out) throws IOException {
    Iterator<List<Object>> rows = result.rows();
    boolean more = rows.hasNext();
    // Never closed: that would finish the document of a query that failed, and hide the failure.
    JsonGenerator json =
        new JsonFactory().createGenerator(out).setCharacterEscapes(new AllControls());
    json.writeStartObject();
    json.writeFieldName("header");
    writeCells(result.header(), json);
    json.writeArrayFieldStart("rows");
    for (; more; more = rows.hasNext()) {
      writeCells(rows.next(), json);
    }
    json.writeEndArray();
    if (result.walPin().isPresent()) {
      json.writeStringField("wal_pin", result.walPin().get().name().toLowerCase(Locale.ROOT));
    }
    json.writeEndObject();
    json.writeRaw('\n');
    json.flush();
  }

  private static void writeCells(List<?> values, JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (Object value : values) {
      json.writeString(value == null ? null : Cells.text(value));
    }
    json.writeEndArray();
  }

  /** JSON lets the controls from U+007F to U+009F through, and a terminal obeys some of them. */
  private static final class AllControls extends CharacterEscapes {
    private static final long serialVersionUID = 1L;
    private static final int DELETE = 0x7F;

    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes[DELETE] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public SerializableString getEscapeSequence(int c) {
      return Character.isISOControl(c)
          ? new SerializedString("\\u" + HexFormat.of().toHexDigits((char) c))
          : null;
    }
  }
}
