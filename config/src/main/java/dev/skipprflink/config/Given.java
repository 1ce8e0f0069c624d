package dev.skipprflink.config;

/** A value that the user gave, in the file or by a flag or variable, as opposed to a default. */
record Given(Object value, Place place) {}
