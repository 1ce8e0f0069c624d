package dev.skipprflink.submitter;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/**
 * The tests of the shared Flink cluster, in one JVM so that only one cluster has to warm up. The
 * pom keeps them from also running on their own.
 */
@Suite
@SelectClasses(
    names = {
      "dev.skipprflink.submitter.application.JobJarIT",
      "dev.skipprflink.submitter.cli.SubmitIT",
      "dev.skipprflink.submitter.cluster.RemoteJobIT",
      "dev.skipprflink.submitter.process.ClusterQueriesIT"
    })
class SharedClusterIT {}
