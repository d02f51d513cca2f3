package dev.jynx.internal.types;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jynx.TmeIndex;
import dev.jynx.internal.crossing.Codecs;
import dev.jynx.internal.crossing.Decoder;
import dev.jynx.internal.crossing.Encoder;
import dev.jynx.internal.crossing.TypeCodec;
import dev.jynx.internal.start.Platform;
import dev.jynx.internal.wire.Form;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code pathlib.Path} is a {@link Path} of the default file system.
 *
 * <p>A path crosses as the bytes of its name. Beyond ASCII, only a URI gives access to those: the
 * text of a path depends on the JVM's locale, and loses what that cannot decode. Where names are
 * text, as on Windows, the bytes are UTF-8 that may hold lone surrogates.
 */
public final class PathCodec extends TypeCodec {
  private static final Path ROOT = Path.of("/");

  @Override
  public Object read(Decoder in) {
    byte[] bytes = in.getBytes();
    String text = new String(bytes, ISO_8859_1);
    if (isAscii(text)) {
      return Path.of(text);
    }
    if (Platform.namesAreText()) {
      return Path.of(fromUtf8(bytes));
    }
    boolean isAbsolute = bytes[0] == '/';
    String escaped = HexFormat.of().withPrefix("%").formatHex(bytes).replace("%2f", "/");
    Path rooted = Path.of(URI.create((isAbsolute ? "file://" : "file:///") + escaped));
    return isAbsolute ? rooted : rooted.subpath(0, rooted.getNameCount());
  }

  @Override
  public void write(Encoder out, @Nullable Object value) {
    Path path = (Path) Objects.requireNonNull(value);
    if (!path.getFileSystem().equals(FileSystems.getDefault())) {
      // Python would take a path inside a zip file for one on the disk.
      Codecs.at(TmeIndex.TME_INDEX_JAVA_OBJECT).write(out, path);
      return;
    }
    String text = path.toString();
    if (Platform.namesAreText()) {
      text = toUtf8(text);
    } else if (!isAscii(text)) {
      String escaped = ROOT.resolve(path).toUri().getRawPath().replace("+", "%2b");
      text = URLDecoder.decode(escaped, ISO_8859_1).substring(path.isAbsolute() ? 0 : 1);
    }
    out.putTag(index, Form.CONTENT);
    out.putBytes(text.getBytes(ISO_8859_1));
  }

  /** Gives each byte as a char. Java's encoder would replace a lone surrogate. */
  private static String toUtf8(String name) {
    StringBuilder bytes = new StringBuilder();
    for (int point : name.codePoints().toArray()) {
      int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      int mark = trailing == 0 ? 0 : (0xf80 >> trailing) & 0xf0;
      bytes.append((char) (mark | (point >> (6 * trailing))));
      for (int i = trailing - 1; i >= 0; i--) {
        bytes.append((char) (0x80 | ((point >> (6 * i)) & 0x3f)));
      }
    }
    return bytes.toString();
  }

  private static String fromUtf8(byte[] bytes) {
    StringBuilder name = new StringBuilder();
    for (int next = 0; next < bytes.length; ) {
      int first = bytes[next++] & 0xff;
      int trailing = first < 0x80 ? 0 : first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
      int point = trailing == 0 ? first : first & (0x3f >> trailing);
      for (int i = 0; i < trailing; i++) {
        point = (point << 6) | (bytes[next++] & 0x3f);
      }
      name.appendCodePoint(point);
    }
    return name.toString();
  }

  private static boolean isAscii(String text) {
    return text.chars().allMatch(unit -> unit < 0x80);
  }
}
