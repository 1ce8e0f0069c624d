package dev.skipprflink.job.decode.csv;

import java.io.Serializable;
import java.util.List;

/**
 * How a file writes its values.
 *
 * @param datePattern for dates that are not ISO 8601, or empty
 * @param plainNumbers the places of columns that hold numbers, even where one looks like a date by
 *     a pattern such as {@code yyyyMMdd}
 * @param decimalMark a point or a comma; if empty, a number is one only where it shows its own mark
 * @param grouped whether a number without a fraction may have thousands marks
 */
public record Notation(
    List<String> nullTexts,
    String datePattern,
    List<Integer> plainNumbers,
    String decimalMark,
    boolean grouped)
    implements Serializable {}
