package dev.jynx.internal.start;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Private directories on a file system with access control lists, for {@link Platform}.
 *
 * <p>The system and the administrators may write anywhere, and Java knows them only by translated
 * names. So the trusted are this user, and whoever may write to this user's home or to the JDK.
 */
final class AccessLists {
  private static final Set<AclEntryPermission> WRITING =
      Set.of(
          AclEntryPermission.ADD_FILE,
          AclEntryPermission.ADD_SUBDIRECTORY,
          AclEntryPermission.DELETE_CHILD,
          AclEntryPermission.WRITE_ACL,
          AclEntryPermission.WRITE_OWNER);

  private AccessLists() {}

  /** A directory outside the home, such as {@code C:\cache}, would inherit every user's right. */
  static void createPrivateDirectories(Path directory) throws IOException {
    Files.createDirectories(directory);
    if (isInLocalData(directory.toRealPath())) {
      return;
    }
    Set<UserPrincipal> trusted = writersOfHome();
    trusted.add(thisUser());
    List<AclEntry> entries = new ArrayList<>();
    for (UserPrincipal principal : trusted) {
      entries.add(
          AclEntry.newBuilder()
              .setType(AclEntryType.ALLOW)
              .setPrincipal(principal)
              .setPermissions(AclEntryPermission.values())
              .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
              .build());
    }
    view(directory).setAcl(entries);
  }

  static void requirePrivate(Path directory) throws IOException {
    if (isInLocalData(directory)) {
      return;
    }
    Set<UserPrincipal> strangers = writers(directory);
    strangers.removeAll(writersOfHome());
    strangers.removeAll(writers(Path.of(System.getProperty("java.home", ""))));
    if (!strangers.isEmpty()) {
      strangers.remove(thisUser());
    }
    if (!strangers.isEmpty()) {
      throw new IOException("other users can write to it: " + strangers);
    }
  }

  /** Windows keeps that folder private, and naming a list's accounts may take a domain's server. */
  private static boolean isInLocalData(Path directory) {
    String localData = Platform.cacheHome();
    return localData != null && directory.startsWith(Path.of(localData, "jynx"));
  }

  private static Set<UserPrincipal> writersOfHome() throws IOException {
    Path home = Path.of(System.getProperty("user.home", ""));
    // The JVM falls back on a drive's root for a user who has no home.
    return home.getParent() != null && Files.isDirectory(home) ? writers(home) : new HashSet<>();
  }

  private static Set<UserPrincipal> writers(Path directory) throws IOException {
    AclFileAttributeView view = view(directory);
    Set<UserPrincipal> writers = new HashSet<>(Set.of(view.getOwner()));
    for (AclEntry entry : view.getAcl()) {
      // What is only inherited is mostly the right of each file's creator.
      if (entry.type() == AclEntryType.ALLOW
          && !entry.flags().contains(AclEntryFlag.INHERIT_ONLY)
          && !Collections.disjoint(entry.permissions(), WRITING)) {
        writers.add(entry.principal());
      }
    }
    return writers;
  }

  /** A service's {@code user.name} names no account. */
  private static UserPrincipal thisUser() throws IOException {
    Path file = Platform.newTemporaryFile();
    try {
      return Files.getOwner(file);
    } finally {
      Files.delete(file);
    }
  }

  private static AclFileAttributeView view(Path directory) {
    return Files.getFileAttributeView(directory, AclFileAttributeView.class);
  }
}
