package dev.skipprflink.submitter.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skipprflink.submitter.cli.Outcome;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
  @TempDir Path directory;

  @Test
  void theReadmeExampleRunsThroughAChainOfLinksFromAnotherDirectory() throws Exception {
    Child.run(directory, "cp", "-R", Child.ROOT.resolve("examples").toString(), ".").quietly();
    Files.createSymbolicLink(
        Files.createDirectory(directory.resolve("my bin")).resolve("real"),
        Path.of(Child.launcher()));
    Files.createSymbolicLink(directory.resolve("skipprd"), Path.of("my bin/real"));

    List<String> commands =
        Files.readAllLines(Child.ROOT.resolve("README.md")).stream()
            .filter(line -> line.startsWith("./skipprd --config examples/"))
            .toList();
    assertThat(commands).hasSize(2);
    Outcome loaded = Child.run(directory, "bash", "-c", commands.get(0));
    Outcome queried = Child.run(directory, "bash", "-c", commands.get(1));

    assertThat(loaded.quietly())
        .matches("bikehire: 200 rows landed, 0 deadletters, in \\d+\\.\\d s\n");
    assertThat(directory.resolve("lake/default/bikehire/metadata/version-hint.text")).exists();
    assertThat(queried.out())
        .containsPattern("member\\D+141\\b")
        .containsPattern("casual\\D+59\\b");
    assertThat(queried.err()).matches("Query time: [\\d.]+ seconds\n");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aResultThatCannotBeWrittenIsAFailure() throws Exception {
    assertThat(
            Child.run(directory, "bash", "-c", "exec \"$0\" --version >/dev/full", Child.launcher())
                .refusal(1))
        .contains("Cannot write standard output: No space left");
  }

  @Test
  void itBuildsOnFirstUseAndAfterAChangeAndKeepsThatOffStandardOutput() throws Exception {
    Path checkout =
        checkoutWith(
            "echo noise; mkdir -p submitter/target/lib; cp job/Main.java submitter/target/skipprd.jar; touch submitter/target/skipprd-job.jar");
    Outcome first = launch();
    assertThat(first.out()).isEqualTo("one [two words] [*]\n");
    assertThat(first.err()).contains("Building skipprd").hasLineCount(1);

    Files.writeString(
        Files.createDirectories(checkout.resolve("job/src/test")).resolve("ATest.java"), "");
    assertThat(launch().quietly()).isEqualTo(first.out());

    Files.writeString(checkout.resolve("job/Main.java"), "two");
    assertThat(launch().out()).startsWith("two ");
  }

  @Test
  void aFailedBuildShowsItsErrorsAndRunsNothing() throws Exception {
    checkoutWith("echo '[ERROR] no compiler'; exit 1");
    Outcome outcome = launch();
    assertThat(outcome.refusal(1)).contains("[ERROR] no compiler", "The build failed", "build.log");
    assertThat(outcome.out()).isEmpty();
  }

  /** The launcher in an empty checkout, with this for Maven and a Java that prints its jar. */
  private Path checkoutWith(String maven) throws Exception {
    Path checkout = Files.createDirectory(directory.resolve("a checkout"));

    try (DirectoryStream<Path> modules =
        Files.newDirectoryStream(Child.ROOT, folder -> Files.exists(folder.resolve("pom.xml")))) {
      for (Path module : modules) {
        Files.createDirectory(checkout.resolve(module.getFileName()));
      }
    }
    for (String script : List.of("skipprd", "tools/build", "submitter/src/main/dist/skipprd")) {
      Files.createDirectories(checkout.resolve(script).getParent());
      Files.copy(
          Child.ROOT.resolve(script), checkout.resolve(script), StandardCopyOption.COPY_ATTRIBUTES);
    }
    Files.writeString(checkout.resolve("pom.xml"), "");
    Files.writeString(checkout.resolve("job/Main.java"), "one");
    script("mvn", maven);
    script(
        "java",
        "while [ $# -gt 1 ] && [ \"$1\" != -jar ]; do shift; done; echo \"$(cat \"$2\") [$3] [$4]\"");
    return checkout;
  }

  private void script(String name, String body) throws IOException {
    Path file = Files.createDirectories(directory.resolve("bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private Outcome launch() throws Exception {
    return Child.run(
        directory,
        "env",
        "JAVA_HOME=" + directory,
        "PATH=" + directory.resolve("bin") + ":" + System.getenv("PATH"),
        "a checkout/skipprd",
        "two words",
        "*");
  }
}
