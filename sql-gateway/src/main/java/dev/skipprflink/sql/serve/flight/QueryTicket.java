package dev.skipprflink.sql.serve.flight;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.apache.arrow.flight.CallStatus;
import org.apache.arrow.flight.Ticket;
import org.apache.arrow.flight.sql.impl.FlightSql.TicketStatementQuery;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * What a client shows to get a result. It holds all that is needed to run the statement, so the
 * server keeps nothing for a ticket that is never used.
 *
 * @param id by which the statement is cancelled
 * @param columns a checksum of the schema that the client was told
 */
record QueryTicket(UUID id, long columns, String sql) {
  private static final byte VERSION = 1;
  private static final int HEAD_BYTES = 1 + 3 * Long.BYTES;

  static QueryTicket issue(String sql, Schema schema) {
    return new QueryTicket(UUID.randomUUID(), checksum(schema), sql);
  }

  static QueryTicket read(TicketStatementQuery ticket) {
    ByteString bytes = ticket.getStatementHandle();
    ByteBuffer head = bytes.asReadOnlyByteBuffer();
    if (bytes.size() < HEAD_BYTES || head.get() != VERSION) {
      throw Statuses.of(
          CallStatus.INVALID_ARGUMENT, "This is no ticket of this server. Run the query again.");
    }
    return new QueryTicket(
        new UUID(head.getLong(), head.getLong()),
        head.getLong(),
        bytes.substring(HEAD_BYTES).toStringUtf8());
  }

  Ticket write() {
    ByteBuffer head =
        ByteBuffer.allocate(HEAD_BYTES)
            .put(VERSION)
            .putLong(id.getMostSignificantBits())
            .putLong(id.getLeastSignificantBits())
            .putLong(columns)
            .flip();
    ByteString handle = ByteString.copyFrom(head).concat(ByteString.copyFromUtf8(sql));
    return new Ticket(
        Any.pack(TicketStatementQuery.newBuilder().setStatementHandle(handle).build())
            .toByteArray());
  }

  /** A driver labels values by the schema that it was told, so rows of another would mislead it. */
  void expect(Schema schema) {
    if (columns != checksum(schema)) {
      throw Statuses.of(
          CallStatus.UNAVAILABLE,
          "The columns of a table changed while the query was about to start. Run it again.");
    }
  }

  private static long checksum(Schema schema) {
    CRC32C checksum = new CRC32C();
    checksum.update(schema.toString().getBytes(StandardCharsets.UTF_8));
    return checksum.getValue();
  }
}
