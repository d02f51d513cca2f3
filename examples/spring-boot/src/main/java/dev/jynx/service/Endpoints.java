package dev.jynx.service;

import dev.jynx.PyException;
import dev.jynx.PythonCrashedException;
import dev.jynx.PythonPool;
import dev.jynx.PythonTimeoutException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The service's two addresses. */
@RestController
class Endpoints {
  private final Service.Embeddings embeddings;
  private final PythonPool scriptPool;

  Endpoints(Service.Embeddings embeddings, PythonPool scriptPool) {
    this.embeddings = embeddings;
    this.scriptPool = scriptPool;
  }

  @PostMapping(path = "/embeddings", consumes = MediaType.TEXT_PLAIN_VALUE)
  float[] embed(@RequestBody String text) {
    return embeddings.embed(text);
  }

  /**
   * Runs a script, and gives its variable {@code result} as JSON. A web page cannot send this type
   * of content to another site unasked.
   */
  @PostMapping(
      path = "/scripts",
      consumes = "text/x-python",
      produces = MediaType.APPLICATION_JSON_VALUE)
  String run(@RequestBody String script) {
    return scriptPool.run(
        py -> {
          // The pool replaces a worker that is closed, so no script sees what another has changed.
          try (py) {
            py.exec(script);
            return py.importModule("json").invoke("dumps", py.get("result")).asString();
          }
        });
  }

  @ExceptionHandler({PyException.class, PythonTimeoutException.class, PythonCrashedException.class})
  ProblemDetail explain(RuntimeException failure) {
    HttpStatus status =
        failure instanceof PythonTimeoutException
            ? HttpStatus.GATEWAY_TIMEOUT
            : failure instanceof PyException
                ? HttpStatus.UNPROCESSABLE_ENTITY
                : HttpStatus.INTERNAL_SERVER_ERROR;
    return ProblemDetail.forStatusAndDetail(status, failure.getMessage());
  }
}
