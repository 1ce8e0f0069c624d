package dev.skipprflink.job.flink;

import dev.skipprflink.job.io.TemporaryFolder;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.util.Reference;

/**
 * The classes of Flink's RPC, for all clusters of this process. Left to itself, each cluster would
 * unpack their jar and load them anew, which is most of what it takes to start.
 */
final class SharedRpc {

  private static Path folder;
  private static RpcSystem system;

  private SharedRpc() {}

  static synchronized Reference<RpcSystem> borrow() {
    if (system == null || wasCleanedAway()) {
      Path fresh = TemporaryFolder.create().path();
      // Snappy unpacks a library, which it too would leave behind after a kill.
      System.getProperties().putIfAbsent("org.xerial.snappy.tempdir", fresh.toString());
      system = RpcSystem.load(new Configuration().set(CoreOptions.TMP_DIRS, fresh.toString()));
      folder = fresh;
    }
    return Reference.borrowed(system);
  }

  /** Many systems delete old temporary files, and a server runs for longer than they wait. */
  private static boolean wasCleanedAway() {
    String[] jars = folder.toFile().list((parent, name) -> name.endsWith(".jar"));
    return jars == null || jars.length == 0;
  }

  /** Where the jar is, once a cluster has started. */
  static synchronized Path folder() {
    return folder;
  }
}
