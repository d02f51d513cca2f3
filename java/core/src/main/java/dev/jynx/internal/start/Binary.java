package dev.jynx.internal.start;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads which processors a program or a library is for, from its ELF, Mach-O or PE header. */
final class Binary {
  private static final int ELF = 0x464c457f;
  private static final int MACH_O_64 = 0xfeedfacf;
  private static final int UNIVERSAL = 0xbebafeca;
  private static final short DOS = 0x5a4d;
  private static final int PE = 0x4550;
  private static final String OTHER = "another processor";

  private Binary() {}

  /** In {@link Platform#architecture}'s words. None for a script, or a file that is damaged. */
  static List<String> architectures(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return architectures(ByteBuffer.wrap(in.readNBytes(4096)).order(ByteOrder.LITTLE_ENDIAN));
    } catch (IOException | IndexOutOfBoundsException e) {
      return List.of();
    }
  }

  private static List<String> architectures(ByteBuffer header) {
    return switch (header.getInt(0)) {
      case ELF -> List.of(ofElf(header.getShort(18)));
      case MACH_O_64 -> List.of(ofMachO(header.getInt(4)));
      case UNIVERSAL -> ofUniversal(header.order(ByteOrder.BIG_ENDIAN));
      default ->
          header.getShort(0) == DOS && header.getInt(header.getInt(0x3c)) == PE
              ? List.of(ofPe(header.getChar(header.getInt(0x3c) + 4)))
              : List.of();
    };
  }

  private static List<String> ofUniversal(ByteBuffer header) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < header.getInt(4); i++) {
      all.add(ofMachO(header.getInt(8 + 20 * i)));
    }
    return all;
  }

  private static String ofElf(int machine) {
    return switch (machine) {
      case 3 -> "32-bit x86";
      case 40 -> "32-bit Arm";
      case 62 -> "x86_64";
      case 183 -> "aarch64";
      default -> OTHER;
    };
  }

  private static String ofMachO(int processor) {
    return switch (processor) {
      case 0x01000007 -> "x86_64";
      case 0x0100000c -> "aarch64";
      default -> OTHER;
    };
  }

  private static String ofPe(int machine) {
    return switch (machine) {
      case 0x14c -> "32-bit x86";
      case 0x8664 -> "x86_64";
      case 0xaa64 -> "aarch64";
      default -> OTHER;
    };
  }
}
