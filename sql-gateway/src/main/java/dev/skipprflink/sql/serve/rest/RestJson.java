package dev.skipprflink.sql.serve.rest;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.UnprocessableEntityException;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.JsonAutoDetect;
import org.apache.iceberg.shaded.com.fasterxml.jackson.annotation.PropertyAccessor;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.PropertyNamingStrategies;

/** Iceberg's messages as JSON. Its own mapper is not public. */
final class RestJson {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
          .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static {
    RESTSerializers.registerAll(MAPPER);
  }

  private RestJson() {}

  static <T extends RESTRequest> T read(byte[] body, Class<T> type) {
    String reason;
    try {
      JsonNode json = MAPPER.readTree(body);
      if (json.isObject()) {
        T request = MAPPER.treeToValue(json, type);

        request.validate();
        return request;
      }
      reason = "it is not a JSON object";
    } catch (JsonProcessingException e) {
      reason = e.getOriginalMessage();
    } catch (UnprocessableEntityException contradiction) {
      throw contradiction;
    } catch (IOException | RuntimeException e) {
      reason = e.getMessage();
    } catch (StackOverflowError e) {
      reason = "it is nested too deeply";
    }
    throw new BadRequestException("The body is no valid %s: %s", type.getSimpleName(), reason);
  }

  static byte[] write(RESTResponse response) {
    try {
      return MAPPER.writeValueAsBytes(response);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
