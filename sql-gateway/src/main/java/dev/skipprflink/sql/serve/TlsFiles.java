package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.skipprflink.config.SkipprException;
import dev.skipprflink.job.io.IoFailures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate chain and its private key, read once and known to belong together. */
public final class TlsFiles {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final List<String> KEY_LABELS =
      List.of("PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY", "ENCRYPTED PRIVATE KEY");

  private final List<X509Certificate> chain;
  private final PrivateKey key;

  private TlsFiles(List<X509Certificate> chain, PrivateKey key) {
    this.chain = chain;
    this.key = key;
  }

  /** Both may be one file, and the certificates may come in any order. */
  public static TlsFiles read(Path certificateFile, Path keyFile) {
    List<X509Certificate> certificates = certificates(certificateFile);
    Pem block = keyBlock(keyFile);
    for (X509Certificate certificate : certificates) {
      Optional<PrivateKey> key =
          Optional.of(certificate.getPublicKey())
              .filter(PrivateKeys::isSupported)
              .flatMap(certified -> PrivateKeys.halfOf(certified, block));
      if (key.isPresent()) {
        return new TlsFiles(chainOf(certificate, certificates), key.get());
      }
    }
    throw new SkipprException(
        "The key in --tls-key "
            + keyFile
            + " does not belong to a certificate in --tls-cert "
            + certificateFile
            + ". Give the RSA, EC or Ed25519 key that the certificate was issued for.");
  }

  /** The server's own certificate comes first. */
  public InputStream chainPem() {
    StringBuilder text = new StringBuilder();
    try {
      for (X509Certificate certificate : chain) {
        text.append(Pem.text("CERTIFICATE", certificate.getEncoded()));
      }
    } catch (CertificateException e) {
      throw new IllegalStateException("A certificate that was parsed has an encoding", e);
    }
    return new ByteArrayInputStream(text.toString().getBytes(US_ASCII));
  }

  /** In PKCS#8, whatever the file's form was. */
  public InputStream keyPem() {
    return new ByteArrayInputStream(Pem.text("PRIVATE KEY", key.getEncoded()).getBytes(US_ASCII));
  }

  public KeyManagerFactory keyManagers() {
    char[] noPassword = {};
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, noPassword);
      store.setKeyEntry("server", key, noPassword, chain.toArray(X509Certificate[]::new));
      KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
      managers.init(store, noPassword);
      return managers;
    } catch (GeneralSecurityException | IOException e) {
      throw unusable(e);
    }
  }

  public SSLContext context() {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers().getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException e) {
      throw unusable(e);
    }
  }

  /** When the server's own certificate lapses. */
  public Instant expiry() {
    return chain.get(0).getNotAfter().toInstant();
  }

  private static SkipprException unusable(Exception cause) {
    return new SkipprException(
        "Cannot use --tls-cert and --tls-key: " + cause.getMessage() + ".", cause);
  }

  private static List<X509Certificate> chainOf(X509Certificate own, List<X509Certificate> all) {
    List<X509Certificate> chain = new ArrayList<>(List.of(own));
    for (int index = 0; index < chain.size(); index++) {
      X509Certificate issued = chain.get(index);
      all.stream()
          .filter(other -> other.getSubjectX500Principal().equals(issued.getIssuerX500Principal()))
          .distinct()
          .filter(issuer -> !chain.contains(issuer))
          .forEach(chain::add);
    }
    return chain;
  }

  private static List<X509Certificate> certificates(Path file) {
    List<X509Certificate> certificates = new ArrayList<>();
    for (Pem block : blocks("--tls-cert", file)) {
      if (block.label().equals("CERTIFICATE")) {
        try {
          certificates.add(
              (X509Certificate)
                  CertificateFactory.getInstance("X.509")
                      .generateCertificate(new ByteArrayInputStream(block.der())));
        } catch (CertificateException | IllegalArgumentException e) {
          throw new SkipprException(
              "Certificate %s in --tls-cert %s is damaged. Copy the file again."
                  .formatted(certificates.size() + 1, file),
              e);
        }
      }
    }
    if (certificates.isEmpty()) {
      throw new SkipprException(
          "--tls-cert "
              + file
              + " holds no certificate. Give a PEM file with a BEGIN CERTIFICATE block.");
    }
    return certificates;
  }

  private static Pem keyBlock(Path file) {
    Pem block =
        blocks("--tls-key", file).stream()
            .filter(each -> KEY_LABELS.contains(each.label()))
            .findFirst()
            .orElseThrow(
                () ->
                    new SkipprException(
                        "--tls-key "
                            + file
                            + " holds no private key. Give a PEM file with a BEGIN PRIVATE KEY, RSA"
                            + " PRIVATE KEY or EC PRIVATE KEY block."));
    if (block.isEncrypted()) {
      throw new SkipprException(
          "The key in --tls-key "
              + file
              + " has a passphrase. Make a copy without one: openssl pkey -in "
              + file
              + " -out plain.key");
    }
    return block;
  }

  private static List<Pem> blocks(String flag, Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Pem.blocks(in.readNBytes(MAX_FILE_BYTES));
    } catch (IOException e) {
      throw IoFailures.cannot("read " + flag + " " + file, e);
    }
  }
}
