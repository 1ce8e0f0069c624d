package dev.skipprflink.job.delivery;

/** A part whose files are durable. {@code receipt} is the destination's own account of them. */
record WrittenPart(Range range, int number, String receipt) {}
