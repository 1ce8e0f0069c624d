# One pipeline for the Flink Kubernetes Operator: its config, its ingest and its delivery.
# Give the image your registry, and the service account a role that may use the buckets and the table.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: parcels
    data:
      skippr.yml: |
        skippr:
          skippr_s3_bucket: acme-skippr
        pipelines:
          parcels:
            data_source: data_sources.scans
            data_sink: data_sinks.lake
        data_sources:
          scans:
            S3: {s3_bucket: acme-scans, s3_prefix: parcels/}
        data_sinks:
          lake:
            SkipprLake: {warehouse: "s3://acme-lake", catalog_table: acme-catalog}

  - apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata:
      name: parcels-ingest
    spec:
      image: &image skippr-flink:0.1.0
      flinkVersion: v2_2
      serviceAccount: flink
      # The operator replaces the image's config.yaml, so the settings are here again.
      flinkConfiguration: &configuration
        taskmanager.numberOfTaskSlots: "4"
        jobmanager.memory.jvm-metaspace.size: 512m
        taskmanager.memory.managed.size: 512m
        taskmanager.memory.task.off-heap.size: 1g
        taskmanager.memory.jvm-metaspace.size: 512m
        env.java.opts.taskmanager: -Duser.language=en -Duser.country=US
        security.delegation.tokens.enabled: "false"
      jobManager: &jobManager
        resource: {cpu: 1, memory: 2g}
      taskManager: &taskManager
        resource: {cpu: 4, memory: 4g}
      podTemplate: &pod
        spec:
          containers:
            - name: flink-main-container
              env:
                - {name: WAL_STORAGE, value: s3}
                - {name: AWS_REGION, value: eu-west-1}
              # Each key of this secret becomes a variable, for the config's ${...} references.
              envFrom:
                - secretRef: {name: parcels, optional: true}
              volumeMounts:
                - {name: skippr-config, mountPath: /etc/skippr, readOnly: true}
          volumes:
            - name: skippr-config
              configMap: {name: parcels}
      job:
        jarURI: &jar local:///opt/flink/usrlib/skipprd-job.jar
        args: [ingest, --config, /etc/skippr/skippr.yml, --pipeline, parcels]
        parallelism: 4
        # The log and the table say where to go on, so there is no state to carry over.
        upgradeMode: stateless

  - apiVersion: flink.apache.org/v1beta1
    kind: FlinkDeployment
    metadata:
      name: parcels-delivery
    spec:
      image: *image
      flinkVersion: v2_2
      serviceAccount: flink
      flinkConfiguration: *configuration
      jobManager: *jobManager
      taskManager: *taskManager
      podTemplate: *pod
      job:
        jarURI: *jar
        args: [delivery, --config, /etc/skippr/skippr.yml, --pipeline, parcels]
        parallelism: 4
        upgradeMode: stateless
