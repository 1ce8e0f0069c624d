package dev.skipprflink.job.format;

/** Reads an input that may be unfinished. A later reader can go on from any of its offsets. */
public interface ResumableReader extends PayloadReader {
  /** After the last record: whether something unfinished was left for a later reader. */
  boolean isWaiting();
}
