package dev.skipprflink.job.decode.rules;

/** Why a record is a deadletter. The names are stored and queried, so they never change. */
public enum FailureCode {
  INVALID_JSON,
  INVALID_UNICODE,
  NOT_AN_OBJECT,
  TYPE_MISMATCH,
  ARRAY_MIXED_TYPES,
  RECORD_TOO_LARGE,
  TOO_DEEP,
  TOO_MANY_COLUMNS,
  TOO_MANY_CELLS,
  NAME_TOO_LONG,
  INVALID_CSV,
  UNREADABLE_INPUT,
  NO_RECORD_ARRAY,
  TOO_MANY_NAMESPACES,
  SCHEMA_NOT_APPROVED,
  OPS_FAILED,
  MISSING_REQUIRED,
  DUPLICATE_FIELD,
  INVALID_KEY,
  REFUSED_BY_SINK
}
