package dev.jynx.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jynx.tests.support.TestEnvironment;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

/** The jar needs no other, and clashes with none. */
class JarContentsTest {
  private static String read(ZipFile jar, ZipEntry entry) throws IOException {
    return new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
  }

  @Test
  void asmIsInAPackageOfJynxsOwnWithItsLicence() throws IOException {
    try (ZipFile jar = new ZipFile(TestEnvironment.jar().toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        if (name.endsWith(".class")) {
          assertTrue(name.startsWith("dev/jynx/") || name.equals("module-info.class"), name);
          assertFalse(read(jar, entry).contains("objectweb"), name);
        }
      }
      assertTrue(read(jar, jar.getEntry("META-INF/LICENSE-ASM")).contains("INRIA"));
    }
  }

  @Test
  void theModuleHoldsAsmAndRunsOnTheJdksModulesAlone() {
    ModuleDescriptor module =
        ModuleFinder.of(TestEnvironment.jar()).find("dev.jynx").orElseThrow().descriptor();
    assertFalse(module.isAutomatic());
    assertTrue(module.packages().contains("dev.jynx.internal.asm"));
    assertEquals(
        List.of(),
        module.requires().stream()
            .filter(other -> !other.modifiers().contains(ModuleDescriptor.Requires.Modifier.STATIC))
            .filter(other -> !other.name().startsWith("java."))
            .toList());
  }
}
