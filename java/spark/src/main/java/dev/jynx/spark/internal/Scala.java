package dev.jynx.spark.internal;

import java.util.List;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Between Java's lists and Scala's. */
public final class Scala {
  private Scala() {}

  /** Returns a copy. */
  public static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  static <T> List<T> list(scala.collection.Seq<T> items) {
    return List.copyOf(CollectionConverters.asJava(items));
  }
}
