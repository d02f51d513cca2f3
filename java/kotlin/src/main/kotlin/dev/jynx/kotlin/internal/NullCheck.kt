package dev.jynx.kotlin.internal

import dev.jynx.ConversionException
import dev.jynx.PyObject
import kotlin.reflect.KClass
import kotlin.reflect.KType
import kotlin.reflect.KTypeParameter

/** Finds a null where Kotlin's type allows none. Java's type, which guided the conversion, did. */
internal class NullCheck
private constructor(
  private val name: String?,
  private val allowsNull: Boolean,
  private val arguments: List<NullCheck?>,
) {
  fun require(value: Any?, path: String) {
    val (place, type) = find(value) ?: return
    val prefix = if ((path + place).isEmpty()) "" else "At $path$place: "
    throw ConversionException("${prefix}Cannot convert None to $type, which is not nullable.")
  }

  /** The place of the first such null, and the name of its type. */
  private fun find(value: Any?): Pair<String, String?>? =
    when {
      value == null -> if (allowsNull) null else "" to name
      // A live view has no copy to check.
      value is PyObject || arguments.all { it == null } -> null
      value is Array<*> -> findInItems(value.asList())
      value is Collection<*> && arguments.size == 1 -> findInItems(value)
      value is Map<*, *> && arguments.size == 2 ->
        value.firstNotNullOfOrNull { (key, item) ->
          (arguments[0]?.find(key) ?: arguments[1]?.find(item))?.inside("[$key]")
        }
      else -> findInProperties(value)
    }

  private fun findInItems(items: Collection<*>) =
    items.withIndex().firstNotNullOfOrNull { (at, item) ->
      arguments[0]?.find(item)?.inside("[$at]")
    }

  /** A generic data class checked what it could as it was made, but knew no type arguments. */
  private fun findInProperties(value: Any): Pair<String, String?>? {
    val bindings = value::class.typeParameters.zip(arguments).toMap()
    return DataClasses.propertiesOf(value.javaClass)?.firstNotNullOfOrNull {
      of(it.parameter.type, bindings)?.find(it.field.get(value))?.inside(".${it.field.name}")
    }
  }

  private fun Pair<String, String?>.inside(step: String) = step + first to second

  companion object {
    /** Null if any value will do. */
    fun of(type: KType, bindings: Map<KTypeParameter, NullCheck?> = emptyMap()): NullCheck? =
      when (val classifier = type.classifier) {
        is KClass<*> -> {
          val arguments = type.arguments.map { each -> each.type?.let { of(it, bindings) } }
          NullCheck(classifier.simpleName, type.isMarkedNullable, arguments).takeUnless {
            type.isMarkedNullable && arguments.all { it == null }
          }
        }
        is KTypeParameter ->
          bindings[classifier]?.let {
            NullCheck(it.name, it.allowsNull || type.isMarkedNullable, it.arguments)
          }
        else -> null
      }
  }
}
