"""Java, for Python code that runs inside a JVM."""

from jynx._native import ConversionError, JavaObject, JavaThrowable

__all__ = ["ConversionError", "JavaObject", "JavaThrowable"]
