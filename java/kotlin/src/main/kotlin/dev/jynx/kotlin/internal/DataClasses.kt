package dev.jynx.kotlin.internal

import dev.jynx.PyName
import dev.jynx.spi.DataClass
import java.lang.reflect.Field
import java.util.Optional
import kotlin.reflect.KClass
import kotlin.reflect.KFunction
import kotlin.reflect.KParameter
import kotlin.reflect.KProperty
import kotlin.reflect.full.declaredMemberProperties
import kotlin.reflect.full.primaryConstructor
import kotlin.reflect.jvm.isAccessible
import kotlin.reflect.jvm.javaField
import kotlin.reflect.jvm.javaGetter

/** Lets a data class go wherever a record does. */
internal class DataClasses : DataClass.Finder {
  override fun find(type: Class<*>): DataClass? {
    val properties = propertiesOf(type) ?: return null
    val constructor = type.kotlin.openConstructor()
    return DataClass(properties.map { it.describe() }) { values ->
      val given = properties.zip(values).filterNot { (it, value) -> it.takesDefault(value) }
      constructor.callBy(given.associate { (it, value) -> it.parameter to it.argument(value) })
    }
  }

  /** A parameter of the primary constructor, and the field that keeps it. */
  class Property(val parameter: KParameter, private val property: KProperty<*>) {
    val field: Field = checkNotNull(property.javaField).apply { trySetAccessible() }

    private val nulls = NullCheck.of(parameter.type)

    /** The field of a value class holds its content, and the constructor wants an instance. */
    private val wrapper =
      (parameter.type.classifier as? KClass<*>)
        ?.takeIf { it.isValue && it.java != field.type }
        ?.openConstructor()

    fun describe(): DataClass.Property {
      val getter = property.javaGetter
      val annotated = getter?.takeIf { it.isAnnotationPresent(PyName::class.java) } ?: field
      val mayBeAbsent = parameter.isOptional || parameter.type.isMarkedNullable
      val need = if (mayBeAbsent) DataClass.Need.OPTIONAL else DataClass.Need.REQUIRED
      return DataClass.Property(field.name, field.genericType, annotated, getter ?: field, need)
    }

    fun takesDefault(value: Any?) = value === DataClass.ABSENT && parameter.isOptional

    fun argument(value: Any?): Any? {
      val content = value.takeUnless { it === DataClass.ABSENT }
      nulls?.require(content, "${field.declaringClass.simpleName}.${field.name}")
      return if (wrapper == null || content == null) content else wrapper.call(content)
    }
  }

  companion object {
    /** Java would read these as signed. */
    private val UNSIGNED = setOf(UByte::class, UShort::class, UInt::class, ULong::class)

    private val ALL =
      object : ClassValue<Optional<List<Property>>>() {
        override fun computeValue(type: Class<*>) = Optional.ofNullable(read(type.kotlin))
      }

    /** Null unless it is a data class that can cross. */
    fun propertiesOf(type: Class<*>): List<Property>? =
      if (type.isKotlinClass) ALL.get(type).orElse(null) else null

    private fun read(type: KClass<*>): List<Property>? {
      val parameters = type.takeIf { it.isData }?.primaryConstructor?.parameters
      if (parameters.isNullOrEmpty() || parameters.any { it.type.classifier in UNSIGNED }) {
        return null
      }
      val byName = type.declaredMemberProperties.associateBy { it.name }
      return parameters.map { Property(it, byName[it.name] ?: return null) }
    }
  }
}

/** A test that leaves Kotlin's reflection unloaded, and passes over lambdas and files. */
internal val Class<*>.isKotlinClass: Boolean
  get() = getAnnotation(Metadata::class.java)?.kind == 1

private fun <T : Any> KClass<T>.openConstructor(): KFunction<T> =
  checkNotNull(primaryConstructor).apply { isAccessible = true }
