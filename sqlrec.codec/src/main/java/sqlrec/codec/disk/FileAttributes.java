package sqlrec.codec.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/** What Unix and Windows keep differently about a file. */
public final class FileAttributes {
  private FileAttributes() {}

  /** Creates an empty file that only its owner can open. */
  public static Path createForOwner(Path file) throws IOException {
    if (isUnix(file)) {
      return Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    restrictToOwner(Files.createFile(file));
    return file;
  }

  /** Closes a file or folder to all but its owner. */
  public static void restrictToOwner(Path path) throws IOException {
    boolean isFolder = Files.isDirectory(path);
    if (isUnix(path)) {
      Files.setPosixFilePermissions(
          path, PosixFilePermissions.fromString(isFolder ? "rwx------" : "rw-------"));
      return;
    }
    AclFileAttributeView access = Files.getFileAttributeView(path, AclFileAttributeView.class);
    AclEntry.Builder owner =
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(access.getOwner())
            .setPermissions(AclEntryPermission.values());
    if (isFolder) {
      owner.setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT);
    }
    access.setAcl(List.of(owner.build()));
  }

  /** Those that change when a file is written or replaced, {@code lastModifiedTime} among them. */
  public static Map<String, Object> stamp(Path file) throws IOException {
    return Files.readAttributes(
        file,
        isUnix(file)
            ? "unix:size,lastModifiedTime,ctime,ino"
            : "size,lastModifiedTime,creationTime");
  }

  static boolean isUnix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("unix");
  }
}
