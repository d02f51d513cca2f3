package dev.jynx.kotlin.internal

import dev.jynx.spi.MethodAdapter
import java.lang.reflect.Method
import java.lang.reflect.ParameterizedType
import java.lang.reflect.Type
import java.util.concurrent.CompletableFuture
import kotlin.coroutines.Continuation
import kotlin.coroutines.intrinsics.startCoroutineUninterceptedOrReturn
import kotlin.reflect.KFunction
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.future.await
import kotlinx.coroutines.runInterruptible

/** To Jynx a `suspend fun` is a method that returns a future. Its last parameter is the caller. */
internal class SuspendMethod(
  private val method: Method,
  private val function: KFunction<*>,
  private val nulls: NullCheck?,
) : MethodAdapter {
  private val isUnit = function.returnType.classifier == Unit::class

  override fun resultType(): Type {
    val continuation = method.genericParameterTypes.last() as ParameterizedType
    return FutureOf(if (isUnit) Void::class.java else continuation.actualTypeArguments.single())
  }

  override fun parameterCount() = method.parameterCount - 1

  override fun isVarArgs() = function.parameters.last().isVararg

  override fun call(arguments: Array<Any?>, python: MethodAdapter.Call): Any? {
    @Suppress("UNCHECKED_CAST") // It is resumed with the type that it declares.
    val caller = arguments.last() as Continuation<Any?>
    return suspend { await(python) }.startCoroutineUninterceptedOrReturn(caller)
  }

  private suspend fun await(python: MethodAdapter.Call): Any? {
    var future: CompletableFuture<*>? = null
    try {
      // Starting may wait for the GIL or a worker, and runs all of a function that is not async.
      runInterruptible(Dispatchers.IO) { future = python.run() as CompletableFuture<*> }
      val result = checkNotNull(future).await()
      return if (isUnit) Unit else result.also { nulls?.require(it, "${function.name}()") }
    } finally {
      // The caller may have been cancelled between the start and the wait.
      future?.cancel(false)
    }
  }

  private class FutureOf(private val result: Type) : ParameterizedType {
    override fun getRawType() = CompletableFuture::class.java

    override fun getActualTypeArguments() = arrayOf(result)

    override fun getOwnerType() = null
  }
}
