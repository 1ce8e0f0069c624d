package dev.skipprflink.config;

/** Settings that only a flag or a variable can give. */
record RunSettings(
    @Setting(
            description = "Where the log is kept.",
            defaultValue = "disk",
            choices = {"disk", "s3", "clustered"},
            variable = "WAL_STORAGE")
        String walStorage,
    @Setting(
            description = "Whether a schema change applies without review.",
            defaultValue = "true",
            variable = "SCHEMA_AUTO_APPROVE")
        boolean schemaAutoApprove,
    @Setting(
            description = "Forget progress at start.",
            defaultValue = "false",
            variable = "RESET_OFFSETS")
        boolean resetOffsets,
    @Setting(
            description = "Forget the schema at start.",
            defaultValue = "false",
            variable = "RESET_METADATA")
        boolean resetMetadata) {}
