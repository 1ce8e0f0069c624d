package dev.skipprflink.connector.http;

import java.util.function.Consumer;

/** A request that has arrived whole. Its reply may be given from any thread, once. */
@SuppressWarnings("ArrayRecordComponent") // Handed on, never compared.
record Post(byte[] body, BodyHeaders headers, Consumer<Reply> reply) {}
