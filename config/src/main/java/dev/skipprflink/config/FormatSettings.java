package dev.skipprflink.config;

import java.util.List;
import java.util.Optional;

/** The keys that every source of files or messages shares, for what cannot be guessed. */
public record FormatSettings(
    @Setting(
            description = "How to read the input; by default, as its name and content say.",
            choices = {"json", "jsonl", "csv", "tsv", "parquet"})
        Optional<String> format,
    @Setting(description = "The character set of text, such as windows-1252; by default detected.")
        Optional<String> encoding,
    @Setting(description = "CSV: the one character between cells; by default detected.")
        Optional<String> delimiter,
    @Setting(
            description =
                "CSV: the line of the header, from 1, or 0 for none; by default detected.",
            min = 0)
        Optional<Integer> headerRow,
    @Setting(description = "CSV: texts that mean null, as an empty cell does.", defaultValue = "[]")
        List<String> nullValues,
    @Setting(
            description =
                "CSV: the pattern of dates or times that are not ISO 8601, such as dd/MM/yyyy.")
        Optional<String> dateFormat,
    @Setting(
            description = "CSV: the mark before a number's fraction; by default detected.",
            choices = {".", ","})
        Optional<String> decimalSeparator)
    implements CheckedSettings {
  /** No key is given. */
  public static final FormatSettings DETECTED =
      new FormatSettings(
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          List.of(),
          Optional.empty(),
          Optional.empty());
}
