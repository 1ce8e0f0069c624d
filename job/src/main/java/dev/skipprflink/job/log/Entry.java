package dev.skipprflink.job.log;

/**
 * One step of the log. Numbers start at 1 and have no gaps. The first entry's id is the log's id.
 *
 * @param previousId the id of the entry before, so that files of two histories never read as one
 */
record Entry(long number, String id, String previousId, long timeMillis, Change change) {
  EntryRef ref() {
    return new EntryRef(number, id);
  }
}
