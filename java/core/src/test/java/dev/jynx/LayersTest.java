package dev.jynx;

import static com.tngtech.archunit.core.domain.JavaModifier.PROTECTED;
import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static java.util.stream.Collectors.toCollection;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Keeps the structure that docs/architecture.md describes. */
class LayersTest {
  private static final String INTERNAL = "dev.jynx.internal";

  /** A layer may use those before it. The first is the package {@link #INTERNAL} itself. */
  private static final List<String> LAYERS =
      List.of(
          "",
          "asm",
          "watch",
          "start",
          "reflect",
          "wire",
          "refs",
          "crossing",
          "views",
          "types",
          "convert",
          "upcall",
          "extend",
          "gc",
          "embed",
          "worker",
          "jdbc");

  /** Write-back converts a new item by the same rules as every other route. */
  private static final Set<String> EXCEPTIONS = Set.of("ElementTypes -> Target");

  private static final Set<String> EXPORTED = Set.of("dev.jynx", "dev.jynx.spi");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.jynx");

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().startsWith(INTERNAL);
  }

  private static int layerOf(JavaClass type) {
    String name = type.getPackageName().substring(INTERNAL.length()).replaceFirst("^\\.", "");
    assertTrue(LAYERS.contains(name), type.getName() + " is in no layer");
    return LAYERS.indexOf(name);
  }

  private static String topName(JavaClass type) {
    return type.getEnclosingClass().map(LayersTest::topName).orElse(type.getSimpleName());
  }

  private static Set<String> uses(Predicate<Dependency> filter) {
    return CLASSES.stream()
        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
        .filter(filter)
        .map(use -> topName(use.getOriginClass()) + " -> " + topName(use.getTargetClass()))
        .collect(toCollection(TreeSet::new));
  }

  /** The rest of {@code spi} are services, which the layers call. */
  @Test
  void noLayerUsesALaterOne() {
    assertEquals(
        EXCEPTIONS,
        uses(
            use ->
                isInternal(use.getOriginClass())
                    && isInternal(use.getTargetClass())
                    && layerOf(use.getTargetClass()) > layerOf(use.getOriginClass())));
  }

  @Test
  void noLayerUsesWhatIsBuiltOnTheApi() {
    assertEquals(
        Set.of(),
        uses(
            use ->
                isInternal(use.getOriginClass())
                    && use.getTargetClass()
                        .getName()
                        .matches("dev\\.jynx\\.(cli\\.|script\\.|spi\\.Dialect).*")));
  }

  /** Anything else would tie a layer to the interpreter in this process. */
  @Test
  void theCrossingReachesItsInterpreterOnlyThroughATransport() {
    Set<String> transported = Set.of("call", "answer", "openContext", "closeContext", "interrupt");
    Set<String> callers =
        CLASSES.get(INTERNAL + ".wire.Natives").getMethodCallsToSelf().stream()
            .filter(call -> transported.contains(call.getName()))
            .map(call -> topName(call.getOriginOwner()))
            .collect(toCollection(TreeSet::new));

    assertEquals(Set.of("InProcess"), callers);
  }

  @Test
  void eachPackageSaysItsJob() {
    Set<String> silent = new TreeSet<>();
    for (JavaClass type : CLASSES) {
      if (!CLASSES.contain(type.getPackageName() + ".package-info")) {
        silent.add(type.getPackageName());
      }
    }
    silent.remove(INTERNAL + ".asm");

    assertEquals(Set.of(), silent);
  }

  @Test
  void theApiPackageHidesOnlyWhatMustSitBesideTheApi() {
    Set<String> hidden =
        CLASSES.stream()
            .filter(type -> type.getPackageName().equals("dev.jynx") && type.isTopLevelClass())
            .filter(type -> !isVisible(type))
            .map(JavaClass::getSimpleName)
            .collect(toCollection(TreeSet::new));

    // Each extends a class, or calls a constructor, that the API keeps private.
    assertEquals(
        Set.of("ApiAccess", "Builtins", "CarriedObject", "PyValue", "package-info"), hidden);
  }

  private static boolean isVisible(HasModifiers declared) {
    return declared.getModifiers().contains(PUBLIC) || declared.getModifiers().contains(PROTECTED);
  }

  private static boolean isApi(JavaClass type) {
    return EXPORTED.contains(type.getPackageName())
        && isVisible(type)
        && type.getEnclosingClass().map(LayersTest::isApi).orElse(true);
  }

  @Test
  void noPublicSignatureShowsAnInternalType() {
    Set<String> leaks = new TreeSet<>();
    for (JavaClass type : CLASSES.stream().filter(LayersTest::isApi).toList()) {
      List<JavaType> supertypes = new ArrayList<>(type.getInterfaces());
      type.getSuperclass().ifPresent(supertypes::add);
      if (supertypes.stream()
          .flatMap(it -> it.getAllInvolvedRawTypes().stream())
          .anyMatch(LayersTest::isInternal)) {
        leaks.add(type.getName());
      }
      for (JavaMember member : type.getMembers()) {
        if (isVisible(member)
            && member.getAllInvolvedRawTypes().stream().anyMatch(LayersTest::isInternal)) {
          leaks.add(member.getFullName());
        }
      }
    }

    assertEquals(Set.of(), leaks);
  }
}
