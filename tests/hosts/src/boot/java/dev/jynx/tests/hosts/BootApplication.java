package dev.jynx.tests.hosts;

import dev.jynx.Python;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Runs Python source. Then it either serves that source's {@code respond}, or uses JDBC. */
@SpringBootApplication
@RestController
public class BootApplication {
  private final Python py = Python.start();
  private final CountDownLatch closing = new CountDownLatch(1);

  /** Takes {@code serve} or {@code connect}, and the source. */
  public static void main(String[] arguments) throws SQLException {
    boolean serves = arguments[0].equals("serve");
    ConfigurableApplicationContext context =
        new SpringApplicationBuilder(BootApplication.class)
            .web(serves ? WebApplicationType.SERVLET : WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF)
            .properties("server.address=127.0.0.1", "server.port=0", "server.shutdown=graceful")
            .properties("logging.level.root=error")
            .run();
    context.getBean(BootApplication.class).run(arguments[1]);
    if (serves) {
      System.out.println("port " + context.getEnvironment().getProperty("local.server.port"));
    } else {
      try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
        System.out.println("Java has " + connection.getMetaData().getDatabaseProductName());
      }
    }
  }

  void run(String source) {
    py.exec(source);
  }

  /** Answers only when the shutdown is well under way. */
  @GetMapping("/")
  String respond() throws InterruptedException {
    System.out.println("serving");
    closing.await();
    Thread.sleep(2000);
    return py.get("respond").call().asString();
  }

  @EventListener(ContextClosedEvent.class)
  void onClose() {
    closing.countDown();
  }
}
