package dev.jynx.service;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the service on a free port, and calls it. */
final class Client implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ObjectMapper json = new ObjectMapper();
  private final ConfigurableApplicationContext service =
      SpringApplication.run(Service.class, "--server.port=0", "--logging.level.root=warn");

  float[] embed(String text) throws IOException, InterruptedException {
    return json.readValue(post("/embeddings", "text/plain", text).body(), float[].class);
  }

  HttpResponse<String> run(String script) throws IOException, InterruptedException {
    return post("/scripts", "text/x-python", script);
  }

  private HttpResponse<String> post(String path, String type, String body)
      throws IOException, InterruptedException {
    URI uri =
        URI.create(
            "http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port") + path);
    HttpRequest.Builder request =
        HttpRequest.newBuilder(uri).header("Content-Type", type + "; charset=utf-8");
    return http.send(
        request.POST(HttpRequest.BodyPublishers.ofString(body)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    service.close();
  }
}
