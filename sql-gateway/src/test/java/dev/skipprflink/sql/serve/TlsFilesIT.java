package dev.skipprflink.sql.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skipprflink.config.SkipprException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files as OpenSSL writes them. */
class TlsFilesIT {
  @TempDir static Path directory;

  @BeforeAll
  static void makeTheFiles() throws IOException, InterruptedException {
    String script =
        """
        openssl genrsa -traditional -out rsa.key 2048
        openssl ecparam -genkey -name prime256v1 -out ec.key
        openssl ecparam -genkey -name secp521r1 -noout -out wide.key
        openssl genpkey -algorithm ed25519 -out ed.key
        for name in rsa ec wide ed; do
          openssl req -x509 -key $name.key -subj /CN=$name -out $name.crt
          openssl pkey -in $name.key -out $name.p8
        done
        openssl req -x509 -key ec.key -subj /CN=leaf -CA rsa.crt -CAkey rsa.key -out leaf.crt
        cat leaf.crt rsa.crt > chain.crt
        { openssl x509 -text -in rsa.crt; cat ec.key ed.crt leaf.crt; } | sed 's/$/\\r/' > jumbled.pem
        openssl pkey -in ec.key -aes128 -passout pass:secret -out locked.p8
        openssl rsa -in rsa.key -traditional -aes128 -passout pass:secret -out locked.key
        openssl x509 -in ec.crt -outform der -out ec.der
        sed 3d ec.crt > cut.crt
        """;
    Process process =
        new ProcessBuilder("bash", "-ec", script)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "rsa.crt, rsa.key, rsa.crt",
    "rsa.crt, rsa.p8, rsa.crt",
    "ec.crt, ec.key, ec.crt",
    "ec.crt, ec.p8, ec.crt",
    "wide.crt, wide.key, wide.crt",
    "ed.crt, ed.key, ed.crt",
    "chain.crt, ec.key, chain.crt",
    "jumbled.pem, jumbled.pem, chain.crt"
  })
  void readsEachForm(String certificate, String key, String chain) throws IOException {
    TlsFiles files = read(certificate, key);
    assertThat(files.chainPem()).hasBinaryContent(Files.readAllBytes(directory.resolve(chain)));
    assertThat(files.context().getServerSocketFactory()).isNotNull();
    Files.write(directory.resolve("again.p8"), files.keyPem().readAllBytes());
    assertThat(directory.resolve("again.p8")).content().startsWith("-----BEGIN PRIVATE KEY-----");
    assertThat(read(certificate, "again.p8").keyPem()).hasSameContentAs(files.keyPem());
  }

  @ParameterizedTest
  @CsvSource({
    "ec.crt, rsa.key, does not belong to a certificate",
    "ec.crt, wide.key, does not belong to a certificate",
    "rsa.crt, ec.p8, does not belong to a certificate",
    "ec.crt, locked.p8, has a passphrase",
    "rsa.crt, locked.key, has a passphrase",
    "ec.key, ec.crt, holds no certificate",
    "ec.der, ec.key, holds no certificate",
    "ec.crt, ec.crt, holds no private key",
    "cut.crt, ec.key, is damaged",
    "ec.crt, absent.key, Cannot read --tls-key"
  })
  void saysWhatIsWrong(String certificate, String key, String message) {
    assertThatThrownBy(() -> read(certificate, key))
        .isInstanceOf(SkipprException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aKeyThatIsCutShortIsRefusedInWords() throws IOException {
    Random random = new Random(6);
    for (String name : new String[] {"rsa", "ec", "ed"}) {
      String text = Files.readString(directory.resolve(name + ".key"));
      int end = text.lastIndexOf("-----END");
      for (int round = 0; round < 30; round++) {
        Files.writeString(
            directory.resolve("short.key"),
            text.substring(0, random.nextInt(end - 8)) + text.substring(end));
        assertThatThrownBy(() -> read(name + ".crt", "short.key"))
            .isInstanceOf(SkipprException.class);
      }
    }
  }

  private static TlsFiles read(String certificate, String key) {
    return TlsFiles.read(directory.resolve(certificate), directory.resolve(key));
  }
}
