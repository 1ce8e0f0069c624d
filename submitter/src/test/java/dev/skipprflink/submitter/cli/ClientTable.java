package dev.skipprflink.submitter.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;

/** The makings of a table that a client of {@code serve} keeps. The server opens no data file. */
final class ClientTable {
  static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));
  static final String SCHEMA_JSON =
      "'schema':{'type':'struct','fields':[{'id':1,'name':'n','type':'long','required':false}]}";

  private ClientTable() {}

  /** The body of a request to create one, with these further members. */
  static String creation(String name, String more) {
    return "{'name':'" + name + "'," + SCHEMA_JSON + (more.isEmpty() ? "" : "," + more) + "}";
  }

  /** The body of a commit. */
  static String updates(String updates) {
    return "{'requirements':[],'updates':[" + updates + "]}";
  }

  static DataFile entry(String location) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(location)
        .withFormat("parquet")
        .withFileSizeInBytes(1)
        .withRecordCount(1)
        .build();
  }

  static DataFile newFile(Table table) throws IOException {
    String location = table.location() + "/data/" + UUID.randomUUID() + ".parquet";
    try (OutputStream out = table.io().newOutputFile(location).create()) {
      out.write(0);
    }
    return entry(location);
  }
}
