package dev.skipprflink.submitter.process;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** Reads Linux's socket tables. */
final class Sockets {
  private static final String TCP_LISTEN = "0A";
  private static final String UDP_UNCONNECTED = "07";

  private Sockets() {}

  /** The addresses on which this process accepts connections or datagrams. */
  static List<InetAddress> listening(long pid) throws IOException {
    Path process = Path.of("/proc/" + pid);
    Set<String> open = openFiles(process);
    List<InetAddress> addresses = new ArrayList<>();
    for (String protocol : List.of("tcp", "tcp6", "udp", "udp6")) {
      Path table = process.resolve("net").resolve(protocol);
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.strip().split(" +", -1);
        if (fields[3].equals(protocol.startsWith("tcp") ? TCP_LISTEN : UDP_UNCONNECTED)
            && open.contains("socket:[" + fields[9] + "]")) {
          addresses.add(address(fields[1].substring(0, fields[1].indexOf(':'))));
        }
      }
    }
    return addresses;
  }

  private static Set<String> openFiles(Path process) throws IOException {
    Set<String> open = new HashSet<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(process.resolve("fd"))) {
      for (Path descriptor : descriptors) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closedSinceListed) {
          // Nothing listens on it any more.
        }
      }
    }
    return open;
  }

  /** The kernel prints an address as 32-bit words in the machine's byte order. */
  private static InetAddress address(String hex) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(hex.length() / 2).order(ByteOrder.nativeOrder());
    for (int i = 0; i < hex.length(); i += 8) {
      bytes.putInt(HexFormat.fromHexDigits(hex, i, i + 8));
    }
    return InetAddress.getByAddress(bytes.array());
  }
}
