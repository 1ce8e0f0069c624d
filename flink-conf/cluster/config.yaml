# What a cluster that runs skippr-flink should add to the config.yaml that Flink ships.
# Settings that correctness rests on are not here: each job fixes those in its own graph.

# A pipeline is two jobs, and each takes as many slots as its parallelism.
taskmanager.numberOfTaskSlots: 4

# Sources are listed and ranges are planned in the JobManager. Each job loads its own classes.
jobmanager.memory.process.size: 2g
jobmanager.memory.jvm-metaspace.size: 512m

# The jobs keep no state. Their batches are outside the heap, where Flink does not count them.
taskmanager.memory.process.size: 4g
taskmanager.memory.task.off-heap.size: 1g
taskmanager.memory.jvm-metaspace.size: 512m

# For the sorts, joins and groups of queries. It is taken only as they fill it.
taskmanager.memory.managed.size: 512m

# Flink's SQL functions follow the JVM's locale, and a result must not depend on the machine.
env.java.opts.taskmanager: -Duser.language=en -Duser.country=US

# Nothing here speaks Kerberos.
security.delegation.tokens.enabled: false
