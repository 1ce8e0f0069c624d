package dev.skipprflink.connector.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;

/** A client's connection, on which a test writes HTTP by hand. */
final class Wire implements Closeable {
  final Socket socket;
  private final BufferedReader in;

  Wire(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(20_000);
    socket.setTcpNoDelay(true);
    in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
  }

  /** Line ends are sent as CRLF. */
  Wire send(String text) throws IOException {
    socket.getOutputStream().write(text.replace("\n", "\r\n").getBytes(ISO_8859_1));
    return this;
  }

  Wire post(String body) throws IOException {
    return send(
        "POST /in HTTP/1.1\nAuthorization: Bearer dummy\nContent-Length: "
            + body.length()
            + "\n\n"
            + body);
  }

  /** The next reply's lines, its body too, or the empty text if the server has hung up. */
  String reply() throws IOException {
    StringBuilder reply = new StringBuilder();
    for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
      reply.append(line).append('\n');
    }
    return reply.indexOf("Content-Length") < 0 ? reply.toString() : reply + in.readLine();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
