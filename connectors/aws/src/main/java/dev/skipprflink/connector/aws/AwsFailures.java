package dev.skipprflink.connector.aws;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.config.TransientException;
import dev.skipprflink.job.io.RootCause;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Words the SDK's failures for the user, and tells those that may pass from those that will not.
 */
public final class AwsFailures {
  private static final Set<String> BAD_CREDENTIALS =
      Set.of(
          "InvalidAccessKeyId",
          "SignatureDoesNotMatch",
          "UnrecognizedClientException",
          "InvalidSignatureException",
          "InvalidToken",
          "InvalidClientTokenId");
  private static final Set<String> EXPIRED = Set.of("ExpiredToken", "ExpiredTokenException");
  private static final Set<String> PASSING =
      Set.of(
          "RequestTimeout",
          "NoSuchUpload",
          "ConditionalRequestConflict",
          "OperationAborted",
          "ConcurrentModificationException",
          "OperationTimeoutException");

  private AwsFailures() {}

  /**
   * A {@link TransientException} if the same request may succeed later.
   *
   * @param action such as "list s3://scans/2031/"
   * @param permission what IAM must allow for it, such as "s3:ListBucket"
   */
  public static SkipprException cannot(String action, String permission, SdkException failure) {
    String start = "Cannot " + action + ": ";
    if (!(failure instanceof AwsServiceException refused)) {
      return unanswered(start, failure);
    }
    Optional<AwsErrorDetails> details = Optional.ofNullable(refused.awsErrorDetails());
    String code = code(refused);
    int status = refused.statusCode();
    if (code.equals("NoSuchBucket")) {
      return new SkipprException(
          start + "the bucket does not exist. Create it, or correct its name.", failure);
    } else if (refusesCredentials(refused)) {
      // Without the cause, whose text can quote the signed request and its session token.
      return new SkipprException(
          start
              + "the credentials were refused ("
              + code
              + "). Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or the profile or role in use.");
    } else if (EXPIRED.contains(code)) {
      return new TransientException(
          start + "the credentials have expired. Sign in again; nothing committed is lost.",
          failure);
    } else if (code.startsWith("AccessDenied") || (status == 403 && code.isEmpty())) {
      return new SkipprException(
          start + "access is denied. Allow " + permission + " to the credentials in use.", failure);
    }
    String answer =
        "the service answered "
            + (status + " " + code).strip()
            + details.map(AwsErrorDetails::errorMessage).map(text -> " (" + text + ")").orElse("");
    // The SDK says nothing of an answer that was cut short, and only its text tells what is absent.
    boolean isCutShort = status == 404 && code.isEmpty();
    return status >= 500 || isCutShort || refused.isThrottlingException() || PASSING.contains(code)
        ? new TransientException(
            start + answer + ". Run the command again; nothing committed is lost.", failure)
        : new SkipprException(start + answer + ".", failure);
  }

  public static boolean refusesCredentials(AwsServiceException failure) {
    return BAD_CREDENTIALS.contains(code(failure));
  }

  public static boolean lacksCredentials(SdkException failure) {
    return String.valueOf(failure.getMessage()).contains("Unable to load credentials");
  }

  private static String code(AwsServiceException refusal) {
    return Optional.ofNullable(refusal.awsErrorDetails())
        .map(AwsErrorDetails::errorCode)
        .orElse("");
  }

  private static SkipprException unanswered(String start, SdkException failure) {
    if (lacksCredentials(failure)) {
      // A role's credentials come from a service, which may only be slow.
      return new TransientException(
          start
              + "no AWS credentials were found. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or AWS_PROFILE, or attach a role, wherever the job runs.");
    }
    Throwable root = RootCause.of(failure);
    String reason =
        root instanceof UnknownHostException
            ? "unknown host " + root.getMessage()
            : Objects.requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    return new TransientException(
        start
            + reason
            + ". Check the network and the endpoint, then run the command again; nothing committed is lost.",
        failure);
  }
}
