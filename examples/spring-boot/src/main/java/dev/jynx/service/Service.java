package dev.jynx.service;

import dev.jynx.Python;
import dev.jynx.PythonPool;
import java.time.Duration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.util.unit.DataSize;

/** Starts the service. Spring closes both pools when it stops. */
@SpringBootApplication
@EnableConfigurationProperties(Service.Settings.class)
public class Service {

  /** What {@code application.properties} has under {@code service}. */
  @ConfigurationProperties("service")
  record Settings(
      String model,
      int embeddingWorkers,
      int scriptWorkers,
      Duration scriptTimeout,
      DataSize scriptMemory) {}

  /** The function of {@code embeddings.py} that requests use. */
  interface Embeddings {
    float[] embed(String text);
  }

  public static void main(String[] arguments) {
    SpringApplication.run(Service.class, arguments);
  }

  @Bean
  PythonPool modelPool(Settings settings) {
    return Python.builder()
        .onStart(py -> py.importModule("embeddings").invoke("load", settings.model()))
        .timeout(Duration.ofSeconds(10))
        .pool(settings.embeddingWorkers());
  }

  @Bean
  Embeddings embeddings(PythonPool modelPool) {
    return modelPool.as("embeddings", Embeddings.class);
  }

  @Bean
  PythonPool scriptPool(Settings settings) {
    return Python.builder()
        .timeout(settings.scriptTimeout())
        .memoryLimit(settings.scriptMemory().toBytes())
        .pool(settings.scriptWorkers());
  }
}
