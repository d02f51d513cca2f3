package dev.jynx.kotlin.internal

import dev.jynx.spi.MethodAdapter
import java.lang.reflect.Method
import kotlin.reflect.KFunction
import kotlin.reflect.full.declaredMemberProperties
import kotlin.reflect.jvm.javaGetter
import kotlin.reflect.jvm.kotlinFunction

/** Gives the methods of Kotlin's interfaces the meaning that their Java signatures have lost. */
internal class Methods : MethodAdapter.Finder {
  override fun find(method: Method): MethodAdapter? {
    val owner = method.declaringClass
    // Kotlin's reflection does not cover its own function types.
    if (!owner.isKotlinClass || owner.name.startsWith("kotlin.") || method.isSynthetic) {
      return null
    }
    val declared =
      owner.kotlin.declaredMemberProperties.find { it.javaGetter == method }
        ?: method.kotlinFunction
        ?: return null
    val nulls = NullCheck.of(declared.returnType)
    return when {
      declared is KFunction<*> && declared.isSuspend -> SuspendMethod(method, declared, nulls)
      nulls == null || method.isDefault || method.returnType.isPrimitive -> null
      else -> CheckedMethod(method, nulls)
    }
  }

  private class CheckedMethod(private val method: Method, private val nulls: NullCheck) :
    MethodAdapter {
    private val path = "${method.name}()"

    override fun resultType() = method.genericReturnType

    override fun parameterCount() = method.parameterCount

    override fun isVarArgs() = method.isVarArgs

    override fun call(arguments: Array<Any?>, python: MethodAdapter.Call) =
      python.run().also { nulls.require(it, path) }
  }
}
