package dev.skipprflink.connector.iceberg;

import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** Reaches only the files within a fence, whatever a table's metadata names. */
public record FencedFileIO(FileIO files, Fence fence) implements FileIO {
  @Override
  public InputFile newInputFile(String location) {
    return files.newInputFile(checked(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return files.newInputFile(checked(location), length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return files.newOutputFile(checked(location));
  }

  @Override
  public void deleteFile(String location) {
    files.deleteFile(checked(location));
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private String checked(String location) {
    return fence.require("The file", location);
  }
}
