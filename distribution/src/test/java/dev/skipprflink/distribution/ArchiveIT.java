package dev.skipprflink.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The manual's commands, on the archive: read-only, behind a link, in a path with a space. */
@Execution(ExecutionMode.CONCURRENT)
class ArchiveIT {
  private static final String VERSION = "0.1.0";
  private static final String NAME = "skippr-flink-" + VERSION;

  private static User user;
  private static Path unpacked;
  private static String filesAtFirst;

  @BeforeAll
  static void unpack(@TempDir Path folder) throws Exception {
    user = new User(folder);
    unpacked = user.home.resolve(NAME);
    Files.createSymbolicLink(
        user.home.resolve(NAME + ".tar"),
        Manual.ROOT.resolve("distribution/target/" + NAME + ".tar"));
    user.run(Manual.commands("install.md", "Unpack it").get(0));
    user.run("chmod -R a-w " + NAME + "; chmod -R u+w " + NAME + "/examples");
    filesAtFirst = files();

    Path repository = LocalRepository.create(folder.resolve("repository"), unpacked, VERSION);
    String java = System.getProperty("java.home");
    user.variables.put("JAVA_HOME", java);
    user.variables.merge("PATH", java + "/bin", (path, first) -> first + ":" + path);
    user.variables.put("SKIPPRD_CLASS_CACHE", "off");
    user.variables.put("SKIPPRD_JAVA_OPTS", "-XX:ActiveProcessorCount=1");
    user.variables.put(
        "JDK_JAVA_OPTIONS",
        "-XX:TieredStopAtLevel=1 -Xverify:none \"-Djava.io.tmpdir=%s\" \"-Dmaven.repo.local=%s\""
            .formatted(user.variables.get("TMPDIR"), repository));
  }

  /** Permissions alone would not stop root. */
  @AfterAll
  static void nothingWasWrittenToIt() throws Exception {
    user.run("chmod -R u+w " + NAME);
    assertThat(files()).isEqualTo(filesAtFirst);
  }

  @Test
  void itRunsTheExample() throws Exception {
    assertThat(user.run(Manual.commands("install.md", "Run the example").get(0)))
        .contains("bikehire: 200 rows landed")
        .containsPattern("(?s)rides\\W+200\\b");
  }

  @Test
  void aConnectorFromOutsideTheTreeLoadsRows() throws Exception {
    String printed =
        inCopyOfExamples("plugin", Manual.commands("library.md", "Add a connector").get(0));

    assertThat(printed).contains("days: 365 rows landed, 0 deadletters");
    assertUsesOnlyPublicApi("plugin/examples/calendar-connector");
  }

  @Test
  void aProgramOfTheUsersOwnRunsAPipeline() throws Exception {
    String printed =
        inCopyOfExamples("program", Manual.commands("library.md", "Embed a pipeline").get(0));

    assertThat(printed).endsWith("Loaded bikehire\n");
    assertThat(user.run("cat program/lake/default/bikehire/metadata/*.json"))
        .containsPattern("\"total-records\" ?: ?\"200\"");
    assertUsesOnlyPublicApi("program/examples/embedded");
  }

  @Test
  void theWheelsCopyOfTheLicencesIsCurrent() {
    assertThat(Manual.ROOT.resolve("python/THIRD-PARTY.txt"))
        .as("To renew it: cp distribution/target/generated/THIRD-PARTY.txt python/")
        .hasSameTextualContentAs(unpacked.resolve("THIRD-PARTY.txt"));
  }

  @Test
  void itHoldsTheJarsThatItLoadsAndListsTheLicenceOfEachThirdPartys() throws Exception {
    List<String> jars = user.run("ls " + NAME + "/lib").lines().toList();
    Map<String, String> licences =
        Files.readAllLines(unpacked.resolve("THIRD-PARTY.txt")).stream()
            .map(line -> line.split(" \\| ", -1))
            .filter(cells -> cells.length > 1)
            .collect(Collectors.toMap(cells -> cells[0], cells -> cells[2]));

    assertThat(manifest().getValue("Class-Path").replace("lib/", "").split(" ", -1))
        .containsExactlyInAnyOrderElementsOf(jars);
    assertThat(jars)
        .filteredOn(jar -> !jar.startsWith("skippr-flink-"))
        .containsExactlyInAnyOrderElementsOf(licences.keySet());
    assertThat(licences)
        .anySatisfy(
            (jar, licence) -> {
              assertThat(jar).startsWith("mysql-connector-");
              assertThat(licence).startsWith("GPL-2.0");
            });
    assertThat(unpacked.resolve("LICENSE")).hasSameTextualContentAs(Manual.ROOT.resolve("LICENSE"));
    assertThat(unpacked.resolve("skipprd-job.jar")).isNotEmptyFile();
  }

  @Test
  void theLauncherOpensForPluginsWhatTheManifestOpens() throws Exception {
    String options =
        user.run(
            """
            mkdir -p echo/bin && touch echo/a.jar
            printf '#!/bin/sh\\necho "$@"\\n' >echo/bin/java && chmod +x echo/bin/java
            JAVA_HOME=echo SKIPPRD_PLUGINS=echo skipprd
            """);

    assertThat(
            Pattern.compile("--add-opens=(\\S+)=")
                .matcher(options)
                .results()
                .map(open -> open.group(1)))
        .containsExactlyInAnyOrder(manifest().getValue("Add-Opens").split(" ", -1));
  }

  @Test
  void pluginsThatCannotBeLoadedAreRefusedInWords() throws Exception {
    User.Ended missing = user.attempt("SKIPPRD_PLUGINS=nowhere skipprd doctor");
    User.Ended broken =
        user.attempt(
            """
            mkdir -p broken/META-INF/services && cd broken
            echo com.example.Gone >META-INF/services/dev.skipprflink.job.connector.Connector
            jar -cf broken.jar META-INF
            SKIPPRD_PLUGINS=. skipprd doctor
            """);

    assertThat(List.of(missing.exitCode(), broken.exitCode())).containsOnly(1);
    assertThat(missing.err()).contains("SKIPPRD_PLUGINS is nowhere, which is not a folder");
    assertThat(broken.err())
        .contains("[skippr] Cannot load a connector", "com.example.Gone")
        .doesNotContain("\tat ");
  }

  @Test
  void eachShellGetsItsCompletions() throws Exception {
    user.run(Manual.commands("install.md", "Completions").get(0));

    assertThat(
            user.run(
                "bash -c '. .local/share/bash-completion/completions/skipprd.bash; complete -p skipprd'"))
        .endsWith(" skipprd\n");
    assertThat(user.home.resolve(".zfunc/_skipprd")).content().startsWith("#compdef skipprd");
    assertThat(user.home.resolve(".config/fish/completions/skipprd.fish"))
        .content()
        .contains("complete -c skipprd");
  }

  private static String inCopyOfExamples(String folder, String commands) throws Exception {
    return user.run(
        "mkdir %s; cd %s; cp -R ../%s/examples .\n%s".formatted(folder, folder, NAME, commands));
  }

  private static void assertUsesOnlyPublicApi(String project) {
    JavaClasses example =
        Api.read(importer -> importer.importPath(user.home.resolve(project + "/target/classes")));
    List<JavaClass> ours =
        example.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .map(Dependency::getTargetClass)
            .filter(type -> type.getName().startsWith("dev.skipprflink."))
            .toList();
    Stream<JavaMember> used =
        example.stream()
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .flatMap(access -> access.getTarget().resolveMember().stream());

    assertThat(ours).isNotEmpty().noneMatch(Api::isOursButNotApi);
    assertThat(Stream.concat(used, example.stream().flatMap(ArchiveIT::overridden)))
        .noneMatch(Api::isInternal);
  }

  private static Stream<? extends JavaMember> overridden(JavaClass type) {
    return type.getAllMethods().stream()
        .filter(
            inherited ->
                type.getMethods().stream()
                    .anyMatch(
                        own ->
                            own.getName().equals(inherited.getName())
                                && own.getRawParameterTypes()
                                    .equals(inherited.getRawParameterTypes())));
  }

  private static Attributes manifest() throws IOException {
    try (JarFile jar = new JarFile(unpacked.resolve("skipprd.jar").toFile())) {
      return jar.getManifest().getMainAttributes();
    }
  }

  private static String files() throws Exception {
    return user.run("find " + NAME + " | sort");
  }
}
