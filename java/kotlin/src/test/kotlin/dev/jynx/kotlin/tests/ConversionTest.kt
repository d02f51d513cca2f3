package dev.jynx.kotlin.tests

import dev.jynx.ConversionException
import dev.jynx.Py
import dev.jynx.PyCopy
import dev.jynx.PyName
import dev.jynx.PyObject
import dev.jynx.kotlin.convert
import dev.jynx.kotlin.invoke
import dev.jynx.tests.support.Checks.assertContains
import dev.jynx.tests.support.PythonTestBase
import java.time.LocalDate
import org.junit.jupiter.api.Assertions.assertArrayEquals
import org.junit.jupiter.api.Assertions.assertEquals
import org.junit.jupiter.api.Assertions.assertNull
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class ConversionTest : PythonTestBase() {
  enum class Size {
    SMALL,
    LARGE,
  }

  data class Item(val itemName: String, val price: Double = 1.5, val size: Size?)

  data class Order(
    @PyName("no") val number: Int,
    @get:PyName("lines") val items: List<Item>,
    val notes: Map<String, String?> = mapOf("for" to "$number"),
    val next: Order? = null,
  ) {
    init {
      require(number > 0) { "no such number" }
    }
  }

  data class Page<T>(val first: T, val rest: List<T>)

  @JvmInline value class Code(val text: String)

  private data class Hidden(private val code: Code, var day: LocalDate? = null)

  data class Count(val n: UInt)

  interface Shop {
    val name: String

    fun reorder(@PyCopy order: Order): Order

    fun find(key: String): Item?

    fun names(vararg given: String?): List<String>

    fun first(key: String = "tea") = find(key)
  }

  class Till {
    fun total(items: List<Item>) = items.sumOf { it.price }
  }

  private inline fun <reified T> value(source: String): T = py.eval(source).convert<T>()

  private inline fun <reified T> refusal(source: String): String =
    assertThrows<ConversionException> { value<T>(source) }.message.orEmpty()

  @Test
  fun theTypeArgumentIsTheWholeType() {
    assertEquals(7, value<Int>("7"))
    assertEquals(mapOf("a" to listOf(1, null)), value<Map<String, List<Int?>>>("{'a': [1, None]}"))
    assertEquals(setOf(Size.LARGE), value<Set<Size>>("['LARGE']"))
    assertArrayEquals(doubleArrayOf(1.0, 2.5), value<DoubleArray>("[1, 2.5]"))
    assertArrayEquals(arrayOf("a"), value<Array<String>>("['a']"))
    assertEquals("a" to 2, value<Pair<String, Int>>("('a', 2)"))
    assertEquals(4, value<(Int) -> Int>("lambda n: n * 2")(2))
    assertEquals("[None]", value<PyObject>("[None]").repr())
    assertNull(value<String?>("None"))
    assertContains(refusal<Int>("2**40"), "Integer")
  }

  @Test
  fun noneIsRefusedWhereTheTypeIsNotNullable() {
    val problem = "Cannot convert None to String, which is not nullable."
    assertEquals(problem, refusal<String>("None"))
    assertEquals("At [k][1]: $problem", refusal<Map<String, List<String>>?>("{'k': ['', None]}"))
    assertEquals("At [0]: $problem", refusal<Array<String>>("[None]"))
    assertEquals("At [0]: At Item.itemName: $problem", refusal<List<Item>>("[(None, 1, None)]"))
    assertEquals("At .rest[0]: $problem", refusal<Page<String>>("('a', [None])"))
    assertEquals(Page(null, listOf("a")), value<Page<String?>>("(None, ['a'])"))
  }

  @Test
  fun aDataClassIsMadeFromKeysAttributesOrPositions() {
    py.exec("from types import SimpleNamespace as Object")
    val sources =
      "{'item_name': 'a', 'size': 'SMALL'}, Object(itemName='b', price=2), ('c', 3, None)"
    assertEquals(
      listOf(Item("a", 1.5, Size.SMALL), Item("b", 2.0, null), Item("c", 3.0, null)),
      value<List<Item>>("[$sources]"),
    )
    assertEquals(
      Order(1, listOf(Item("a", size = null)), next = Order(2, listOf())),
      value<Order>("{'no': 1, 'lines': [{'item_name': 'a'}], 'next': {'no': 2, 'lines': []}}"),
    )
    assertEquals(Page(Item("a", 2.0, null), listOf()), value<Page<Item>>("(('a', 2, None), [])"))
    assertEquals(Hidden(Code("x")), value<Hidden>("{'code': 'x'}"))
  }

  @Test
  fun whatDoesNotFitIsNamed() {
    assertContains(refusal<Item>("{'price': 1}"), "Item needs the key itemName or item_name")
    assertContains(refusal<Item>("{'itemName': 'a', 'price': None}"), "At .price")
    assertContains(refusal<Order>("{'no': 0, 'lines': []}"), "no such number")
    assertContains(refusal<Count>("{'n': -1}"), "Count")
  }

  @Test
  fun aCopyIsADictAndComesBackEqual() {
    val order = Order(1, listOf(Item("a", size = Size.LARGE)))
    val item = "{'itemName': 'a', 'price': 1.5, 'size': 'LARGE'}"
    assertEquals(
      "[{'no': 1, 'lines': [$item], 'notes': {'for': '1'}, 'next': None}]",
      repr(Py.copy(listOf(order))),
    )
    val same = py.eval("lambda x: x")
    val hidden = Hidden(Code("x"), LocalDate.of(2024, 2, 29))
    assertEquals(hidden, same(Py.copy(hidden)).convert<Hidden>())
    assertEquals(listOf(order), same(listOf(order)).convert<List<Order>>())
    assertEquals(1.5, py.eval("lambda order: order.items[0].price")(order).asDouble())
  }

  @Test
  fun pythonPassesADictForADataClass() {
    val total = py.eval("lambda till: till.total([{'item_name': 'a'}, ('b', 2, 'SMALL')])")
    assertEquals(3.5, total(Till()).asDouble())
  }

  @Test
  fun anInterfaceTakesAndGivesDataClassesAndKeepsItsPromisesAboutNull() {
    py.exec(
      """
      class Shop:
          name = None
          def reorder(self, order): return order | {'no': order['no'] + 1}
          def find(self, key): return {'item_name': key} if key == 'tea' else None
          def names(self, *given): return given
      """
        .trimIndent()
    )
    val shop = value<Shop>("Shop()")
    val order = Order(1, listOf(Item("tea", size = null)))
    assertEquals(order.copy(number = 2), shop.reorder(order))
    assertEquals(order.items[0], shop.first())
    assertNull(shop.find("cake"))
    assertEquals(listOf("a", "b"), shop.names("a", "b"))
    assertContains(assertThrows<ConversionException> { shop.names(null) }.message, "names()[0]")
    assertContains(assertThrows<ConversionException> { shop.name }.message, "not nullable")
  }
}
