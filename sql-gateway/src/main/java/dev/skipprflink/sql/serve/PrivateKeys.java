package dev.skipprflink.sql.serve;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Reads private keys in PKCS#8, and in OpenSSL's traditional RSA and EC forms, which Java cannot.
 */
final class PrivateKeys {
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;
  private static final int LONG_FORM = 0x80;
  private static final byte[] VERSION_0 = {0x02, 0x01, 0x00};
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA", "Ed25519", "EdDSA");

  private PrivateKeys() {}

  static boolean isSupported(PublicKey key) {
    return SIGNATURES.containsKey(key.getAlgorithm());
  }

  /** The block's key, if it is the other half of this one. */
  static Optional<PrivateKey> halfOf(PublicKey certified, Pem block) {
    try {
      byte[] pkcs8 =
          block.label().equals("PRIVATE KEY")
              ? block.der()
              : element(
                  SEQUENCE, VERSION_0, algorithm(certified), element(OCTET_STRING, block.der()));
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
      Signature signature = Signature.getInstance(SIGNATURES.get(certified.getAlgorithm()));
      signature.initSign(key);
      signature.update(VERSION_0);
      byte[] signed = signature.sign();
      signature.initVerify(certified);
      signature.update(VERSION_0);
      return signature.verify(signed) ? Optional.of(key) : Optional.empty();
    } catch (GeneralSecurityException | IllegalArgumentException anotherKeyOrNone) {
      return Optional.empty();
    }
  }

  /** The DER element that names the algorithm and curve: the first within an encoded public key. */
  private static byte[] algorithm(PublicKey key) {
    byte[] der = key.getEncoded();
    int start = (der[1] & LONG_FORM) == 0 ? 2 : 2 + (der[1] & (LONG_FORM - 1));
    return Arrays.copyOfRange(der, start, start + 2 + der[start + 1]);
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length < LONG_FORM) {
      out.write(length);
    } else {
      int bytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
      out.write(LONG_FORM | bytes);
      for (int index = bytes - 1; index >= 0; index--) {
        out.write(length >>> (index * Byte.SIZE));
      }
    }
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
