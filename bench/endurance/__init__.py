"""The soak: pipelines, queries and upkeep under faults, held equal to a model."""
