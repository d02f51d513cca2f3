package dev.jynx.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import py4j.ClientServer;

/** The workloads through Py4J, with Python in a child process. Arrays cross as bytes. */
final class Py4JCalls implements Calls {
  /** The class of that name in py4j_server.py. */
  public interface Remote {
    void exec(String code);

    void share(String name, Object value);

    void share_class(String name, String className);

    void noop();

    Number add(long a, long b);

    Double twice(double x);

    String upper(String text);

    Number bump(long by);

    Double total(List<Double> numbers);

    List<?> floats();

    byte[] floats_as_bytes();

    Number total_values(Map<String, Long> numbers);

    Map<?, ?> words();

    Map<?, ?> enrich(Map<String, Object> row);

    void fail();

    Double sum_of_bytes(byte[] numbers);
  }

  /** It ends when its input closes, so this must stay reachable. */
  private final Process process;

  private final Remote python;

  /** Both sides listen on a free port of loopback, and ask for the secret. */
  Py4JCalls() throws IOException {
    InetAddress loopback = InetAddress.getByName("127.0.0.1");
    String secret = UUID.randomUUID().toString();
    process =
        new ProcessBuilder(System.getProperty("jynx.python"), "-m", "py4j_server")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    PrintStream input = new PrintStream(process.getOutputStream(), true, UTF_8);
    input.println(secret);
    ClientServer server =
        new ClientServer.ClientServerBuilder()
            .javaAddress(loopback)
            .javaPort(0)
            .pythonAddress(loopback)
            .pythonPort(Integer.parseInt(process.inputReader().readLine()))
            .authToken(secret)
            .build();
    input.println(server.getJavaServer().getListeningPort());
    python = (Remote) server.getPythonServerEntryPoint(new Class<?>[] {Remote.class});
    python.exec(PRELUDE);
  }

  @Override
  public void exec(String code) {
    python.exec(code);
  }

  @Override
  public void share(String name, Object value) {
    python.share(name, value);
  }

  @Override
  public void shareClass(String name, Class<?> type) {
    python.share_class(name, type.getName());
  }

  @Override
  public void noop() {
    python.noop();
  }

  @Override
  public long add(long a, long b) {
    return python.add(a, b).longValue();
  }

  @Override
  public double twice(double x) {
    return python.twice(x);
  }

  @Override
  public String upper(String text) {
    return python.upper(text);
  }

  @Override
  public double scale(double x, double by) {
    throw new Unsupported("no keyword arguments");
  }

  @Override
  public long bump(long by) {
    return python.bump(by).longValue();
  }

  @Override
  public long count() {
    throw new Unsupported("Java cannot read a Python attribute");
  }

  @Override
  public double total(List<Double> numbers) {
    return python.total(numbers);
  }

  @Override
  public double sumOfFloats() {
    return Calls.sumOfElements(python.floats());
  }

  @Override
  public double[] floatsAsArray() {
    ByteBuffer bytes = ByteBuffer.wrap(python.floats_as_bytes()).order(ByteOrder.nativeOrder());
    double[] floats = new double[bytes.capacity() / Double.BYTES];
    bytes.asDoubleBuffer().get(floats);
    return floats;
  }

  @Override
  public long totalValues(Map<String, Long> numbers) {
    return python.total_values(numbers).longValue();
  }

  @Override
  public long sumOfWords() {
    return Calls.sumOfEntries(python.words());
  }

  @Override
  public double enrichedTotal(Map<String, Object> row) {
    return Calls.totalField(python.enrich(row));
  }

  @Override
  public void fail() {
    python.fail();
  }

  @Override
  public double arraySum(double[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Double.BYTES);
    bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer().put(numbers);
    return python.sum_of_bytes(bytes.array());
  }
}
