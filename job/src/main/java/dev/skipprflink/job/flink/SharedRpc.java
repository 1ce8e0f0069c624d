package dev.skipprflink.job.flink;

import dev.skipprflink.job.io.IoFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.Reference;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The classes of Flink's RPC, for all clusters of this process. Left to itself, each cluster would
 * unpack their jar and load them anew, which is most of what it takes to start.
 */
final class SharedRpc {
  private static final Logger LOG = LoggerFactory.getLogger(SharedRpc.class);

  private static Path folder;
  private static RpcSystem system;

  private SharedRpc() {}

  static synchronized Reference<RpcSystem> borrow() {
    if (system == null || wasCleanedAway()) {
      Path fresh = newFolder();
      system = RpcSystem.load(new Configuration().set(CoreOptions.TMP_DIRS, fresh.toString()));
      folder = fresh;
    }
    return Reference.borrowed(system);
  }

  /** Many systems delete old temporary files, and a server runs for longer than they wait. */
  private static boolean wasCleanedAway() {
    String[] jars = folder.toFile().list();
    return jars == null || jars.length == 0;
  }

  private static Path newFolder() {
    Path temp = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      Path made = Files.createTempDirectory(temp, "skipprd-rpc-");
      ShutdownHookUtil.addShutdownHook(
          () -> FileUtils.deleteDirectoryQuietly(made.toFile()), "shared-rpc", LOG);
      return made;
    } catch (IOException e) {
      throw IoFailures.cannot("create a temporary folder in " + temp, e);
    }
  }

  /** Where the jar is, once a cluster has started. */
  static synchronized Path folder() {
    return folder;
  }
}
