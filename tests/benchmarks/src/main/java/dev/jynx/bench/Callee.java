package dev.jynx.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** The Java class that Python calls and constructs. */
public class Callee {
  private static long constructed;

  public long count = 1000;

  private final long serial;

  /** What a megamorphic call site in Python sees. */
  public interface Shape {
    int sides();
  }

  public record Triangle(int sides) implements Shape {}

  public record Square(int sides) implements Shape {}

  public record Pentagon(int sides) implements Shape {}

  public record Hexagon(int sides) implements Shape {}

  public record Polygon(int sides) implements Shape {}

  public Callee() {
    serial = nextSerial();
  }

  private static long nextSerial() {
    return constructed++;
  }

  public static long add(long a, long b) {
    return a + b;
  }

  public String echo(String text) {
    return text;
  }

  /** Tells one instance from the next, which shows that a constructor really ran. */
  public long serial() {
    return serial;
  }

  public long next(long number) {
    return number + 1;
  }

  /** Shows that Python wrote the field itself, and not an attribute of its own. */
  public long counted() {
    return count;
  }

  public Shape shape(int sides) {
    return switch (sides) {
      case 3 -> new Triangle(sides);
      case 4 -> new Square(sides);
      case 5 -> new Pentagon(sides);
      case 6 -> new Hexagon(sides);
      default -> new Polygon(sides);
    };
  }

  public Shape same(Shape shape) {
    return shape;
  }

  public int kind(long value) {
    return 1;
  }

  public int kind(double value) {
    return 10;
  }

  public int kind(String value) {
    return 100;
  }

  public int kind(boolean value) {
    return 1000;
  }

  public long sumOf(LongUnaryOperator function, int count) {
    return LongStream.range(0, count).map(function).sum();
  }

  /** A new, mutable list of 0, 0.5 and so on. */
  public static List<Double> numbers(int count) {
    List<Double> numbers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      numbers.add(i * 0.5);
    }
    return numbers;
  }
}
