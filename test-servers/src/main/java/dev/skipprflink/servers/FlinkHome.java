package dev.skipprflink.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stock Flink, with the project's configuration for a cluster, shrunk to fit beside a test. */
final class FlinkHome {
  private static final Pattern SETTING = Pattern.compile("(?m)^([\\w.-]+): (.+)$");
  private static final Pattern STOCK_JVM_OPTIONS = Pattern.compile("(?m)^ +all: (.+)$");

  /** Flink's scripts would work these out from the size of the process. */
  private static final String SMALL =
      """
      taskmanager.cpu.cores: 2
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.task.heap.size: 640m
      taskmanager.memory.network.min: 32m
      taskmanager.memory.network.max: 32m
      taskmanager.network.sort-shuffle.min-buffers: 64
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      """;

  /**
   * A cluster hashes each job's jar three times, which is slow without C2. For all else C2 would
   * cost more than it saves, so its thresholds are thirty times the usual.
   */
  private static final List<String> C2_FOR_THE_HOTTEST =
      List.of(
          "-XX:Tier4InvocationThreshold=150000",
          "-XX:Tier4MinInvocationThreshold=18000",
          "-XX:Tier4CompileThreshold=450000",
          "-XX:Tier4BackEdgeThreshold=1200000");

  /** A dead process is noticed at the first call that it refuses; a slow one is given time. */
  private static final String QUICK_ON_LOOPBACK =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      heartbeat.interval: 1 s
      heartbeat.rpc-failure-threshold: 1
      heartbeat.timeout: 3 min
      pekko.ask.timeout: 2 min
      cluster.registration.error-delay: 200 ms
      cluster.registration.max-timeout: 2 s
      web.refresh-interval: 100
      metrics.fetcher.update-interval: 100
      """;

  private static final String LOGGING =
      """
      rootLogger.level = INFO
      rootLogger.appenderRef.console.ref = Console
      appender.console.name = Console
      appender.console.type = CONSOLE
      appender.console.layout.type = PatternLayout
      appender.console.layout.pattern = %d{HH:mm:ss,SSS} %-5p %c{1} - %m%n
      """;

  private final Path lib = ServerProcess.install("flink").resolve("pyflink/lib");
  private final Path folder = Scratch.folder("flink");
  private final Map<String, String> variables;
  private final Map<String, String> settings = new LinkedHashMap<>();

  FlinkHome(Map<String, String> variables, Map<String, String> extra) {
    this.variables = new HashMap<>(variables);
    this.variables.put("FLINK_CONF_DIR", folder.toString());
    this.variables.put("FLINK_LIB_DIR", folder.resolve("lib").toString()); // Beside usrlib.
    try {
      Path ours = Path.of(System.getProperty("project.root"), "flink-conf/cluster/config.yaml");
      String stock = stockConfig();
      settings.put(
          "env.java.opts.all",
          STOCK_JVM_OPTIONS.matcher(stock).results().findFirst().orElseThrow().group(1));
      SETTING
          .matcher(Files.readString(ours) + SMALL + QUICK_ON_LOOPBACK)
          .results()
          .forEach(line -> settings.put(line.group(1), line.group(2)));
      settings.put("rest.port", Integer.toString(ServerProcess.freePort()));
      settings.put("jobmanager.rpc.port", Integer.toString(ServerProcess.freePort()));
      settings.putAll(extra);
      // Appended, as the Dockerfile does.
      write(
          "config.yaml",
          settings.entrySet().stream()
              .map(e -> e.getKey() + ": " + e.getValue() + "\n")
              .collect(Collectors.joining("", stock, "")));
      write("log4j.properties", LOGGING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return "http://127.0.0.1:" + settings.get("rest.port");
  }

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void addToUsrlib(Path jar) {
    try {
      Files.copy(jar, Files.createDirectories(folder.resolve("usrlib")).resolve("job.jar"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The role is {@code jobmanager}, {@code taskmanager} or {@code client}. */
  ServerProcess start(String role, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx768m", "-XX:+UseSerialGC"));
    command.addAll(List.of("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages"));
    command.addAll(role.equals("client") ? List.of("-XX:TieredStopAtLevel=1") : C2_FOR_THE_HOTTEST);
    command.addAll(List.of("-Xms384m", "-Xmn192m", "-XX:MetaspaceSize=256m")); // Few collections.
    command.add("-XX:MaxMetaspaceSize=" + settings.get("taskmanager.memory.jvm-metaspace.size"));
    command.add(
        "-XX:SoftRefLRUPolicyMSPerMB=0"); // So that a full collection shows what has leaked.
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dlog4j.configurationFile=" + folder.resolve("log4j.properties"));
    Stream.of("all", role)
        .map(who -> settings.getOrDefault("env.java.opts." + who, ""))
        .flatMap(Pattern.compile(" +")::splitAsStream)
        .filter(option -> !option.isEmpty())
        .forEach(command::add);
    command.addAll(List.of("-cp", lib + "/*", mainClass));
    if (!role.equals("client")) {
      command.addAll(List.of("--configDir", folder.toString()));
    }
    command.addAll(arguments);
    return new ServerProcess(folder, command, variables);
  }

  private String stockConfig() throws IOException {
    try (FileSystem dist = FileSystems.newFileSystem(lib.resolve("flink-dist-2.2.0.jar"))) {
      return Files.readString(dist.getPath("config.yaml"));
    }
  }
}
