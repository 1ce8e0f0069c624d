package dev.skipprflink.config;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty project. */
abstract class ProjectTest {
  @TempDir Path directory;
  Project project;

  @BeforeEach
  void createProject() {
    project = new Project(directory);
  }
}
