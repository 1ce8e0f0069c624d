package dev.skipprflink.submitter.cli;

import static org.assertj.core.api.Assertions.assertThat;

/** What a finished command left behind. */
public record Outcome(int exitCode, String out, String err) {
  /** Standard output, which must be all that a successful command printed. */
  public String quietly() {
    assertThat(exitCode).as("%s", this).isZero();
    assertThat(err).isEmpty();
    return out;
  }

  /** Standard error of a command that must have ended with this code, and no stack trace. */
  public String refusal(int expectedCode) {
    assertThat(exitCode).as("%s", this).isEqualTo(expectedCode);
    assertThat(err).isNotEmpty().doesNotContain("\tat ", "Exception", "This is a bug");
    return err;
  }
}
