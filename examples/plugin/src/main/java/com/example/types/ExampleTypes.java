package com.example.types;

import dev.jynx.TypeMap;
import java.util.List;

/** Loads the example's types from the library in its jar. */
public final class ExampleTypes {
  private ExampleTypes() {}

  /** Any thread may call this, any number of times. */
  public static List<TypeMap.Entry> load() {
    return TypeMap.loadPlugin(ExampleTypes.class, System.mapLibraryName("jynx_example_plugin"));
  }
}
