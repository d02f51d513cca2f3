package dev.jynx.kotlin

import dev.jynx.PyObject
import dev.jynx.TypeRef
import dev.jynx.kotlin.internal.NullCheck
import dev.jynx.kotlin.internal.callMethod
import kotlin.reflect.KType
import kotlin.reflect.typeOf
import kotlinx.coroutines.future.await

/** Calls this object, so that `f("abc")` means what it does in Python. */
public operator fun PyObject.invoke(vararg arguments: Any?): PyObject = call(*arguments)

/**
 * Calls a method of this object, as in Java. It is no operator, so Kotlin chooses it only for an
 * `invoke` that is written out.
 */
public fun PyObject.invoke(name: String, vararg arguments: Any?): PyObject =
  callMethod(this, name, arguments)

/**
 * Converts to [T] as `as` does, and refuses `None` wherever the type is not nullable.
 *
 * @throws dev.jynx.ConversionException if the value does not fit
 */
public inline fun <reified T> PyObject.convert(): T =
  convert(object : TypeRef<T & Any>() {}, typeOf<T>()) as T

@PublishedApi
internal fun PyObject.convert(javaType: TypeRef<*>, type: KType): Any? =
  `as`(javaType).also { NullCheck.of(type)?.require(it, "") }

/** Awaits this coroutine, or other awaitable. Cancelling the caller cancels it. */
public suspend fun PyObject.await(): PyObject = toFuture().await()
