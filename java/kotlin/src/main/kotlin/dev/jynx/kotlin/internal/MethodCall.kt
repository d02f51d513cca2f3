package dev.jynx.kotlin.internal

import dev.jynx.PyObject

/** In the package of the extensions, they would hide this member. */
internal fun callMethod(receiver: PyObject, name: String, arguments: Array<out Any?>): PyObject =
  receiver.invoke(name, *arguments)
