import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import com.example.Shop;
import com.example.shop.Models.Customer;
import com.example.shop.Models.Headers;
import com.example.shop.Models.Item;
import com.example.shop.Models.Mode;
import com.example.shop.Models.Options;
import com.example.shop.Models.Point;
import com.example.shop.Models.Size;
import com.example.shop.OrderModule;
import com.example.shop.OrderModule.Order;
import com.example.shop.OrderModule.Tuple2;
import dev.jynx.Python;
import dev.jynx.PythonPool;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.UnaryOperator;

/** Compiled against the generated interfaces. */
public class Caller {
  private static final LocalDate DAY = LocalDate.of(2024, 2, 28);
  private static final Item CUP = new Item("cup", new BigDecimal("0.10"), Size.default_);
  private static final Item TEA =
      new Item("tea", new BigDecimal("2.50"), Size.SMALL, 2, Optional.of(DAY), List.of(CUP));

  public static void inProcess(Path sources) {
    try (Python py = Python.builder().path(sources).start()) {
      callAll(py.importModule("shop.order").as(OrderModule.class));
      assertEquals(Size.LARGE, Shop.of(py).bigger(TEA).size());
    }
  }

  public static void inPool(Path sources) {
    try (PythonPool pool = Python.builder().path(sources).pool(1)) {
      OrderModule orders = OrderModule.of(pool);
      callAll(orders);
      pool.restart();
      assertEquals(3, orders.larger(TEA).count());
    }
  }

  private static void callAll(OrderModule orders) {
    Order order = new Order(Map.of(Size.SMALL, List.of(TEA)), 4);
    assertEquals(new BigDecimal("5.10"), orders.total(order));
    assertEquals(new Order(order.items(), 5), orders.visited(order));
    assertEquals(7, orders.larger(TEA, 5).count());

    assertEquals("(1, 'b', True, 0.5)", orders.describe(1, true));
    assertEquals("(1, 'x', True, 0.5)", orders.describe(1, "x", true));
    assertEquals("(1, 'x', False, None)", orders.describe(1, "x", false, null));
    assertEquals(Optional.of("a very-exact"), orders.find("a", Mode.VERY_EXACT));
    assertEquals(Optional.empty(), orders.find("a", null));
    assertEquals(OrderModule.SignResult.HYPHEN_MINUS, orders.sign(-2));
    assertEquals(6, orders.add(1, 2, 3));
    assertEquals("((), {})", orders.spread());
    assertEquals(
        "((<Size.LARGE: 2>,), {'n': 1})", orders.spread(List.of(Size.LARGE), Map.of("n", 1L)));

    var shapes =
        orders.shapes(new Tuple2<>(1L, Size.SMALL), List.of("a"), Set.of(2L), new Point(3, 4));
    assertEquals(
        "((1, <Size.SMALL: 1>), ('a',), frozenset({2}), Point(x=3.0, y=4.0))", shapes.first());
    assertEquals(Set.of(2L), shapes.second());
    assertEquals(new Point(0, 4), shapes.third());
    assertEquals(
        new Tuple2<>("({'mode': 'fast'}, {'content-type': 'a'})", new Options(Mode.FAST)),
        orders.keys(new Options(Mode.FAST), new Headers(Optional.of("a"))));
    assertEquals(
        "{\"full_name\":\"Ada\",\"home\":[1.0,2.0]}",
        orders.greet(new Customer("Ada", new Point(1, 2))));

    UUID key = UUID.randomUUID();
    var values = orders.values(DAY, Duration.ofHours(25), key, Path.of("a"), new byte[] {1, 2});
    assertEquals(DAY.plusDays(1).atTime(1, 0), values.first());
    assertEquals(List.of(key, Path.of("a", "x")), List.of(values.second(), values.third()));
    assertArrayEquals(new byte[] {2, 1}, values.fourth());
    assertEquals(Instant.EPOCH, orders.epoch().toInstant());

    List<Long> numbers = new ArrayList<>(List.of(1L));
    orders.append(numbers, List.of(2L), new OrderModule.List(List.of(3L)));
    assertEquals(List.of(1L, 2L, 3L), numbers);
    UnaryOperator<Object> shout = value -> value + "!";
    assertEquals(Map.of("a", "1!"), orders.loose(Map.of("a", 1), shout));
    assertEquals(1.0, orders.wait_(orders.third()));
    assertArrayEquals(new float[] {4, 6}, orders.columnSums(new double[][] {{1, 2}, {3, 4}}));

    assertEquals(List.of(2L, 3L), orders.counting(TEA).limit(2).map(Item::count).toList());
    assertEquals(Optional.of(TEA), orders.later(TEA).join());
    assertNull(orders.pause().join());
    assertEquals(List.of(0L, 1L), itemsOf(orders.ticks(2)));
    assertEquals(List.of(CUP), itemsOf(orders.parts(TEA)));
  }

  private static <T> List<T> itemsOf(Flow.Publisher<T> publisher) {
    List<T> items = new ArrayList<>();
    CompletableFuture<List<T>> all = new CompletableFuture<>();
    publisher.subscribe(
        new Flow.Subscriber<T>() {
          @Override
          public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
          }

          @Override
          public void onNext(T item) {
            items.add(item);
          }

          @Override
          public void onError(Throwable failure) {
            all.completeExceptionally(failure);
          }

          @Override
          public void onComplete() {
            all.complete(items);
          }
        });
    return all.join();
  }
}
