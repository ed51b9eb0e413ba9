package zekit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** Finds the native library, and links to its functions. */
final class Library {
    private static final String FILE = System.mapLibraryName("zekit");
    private static final String FOLDER_PREFIX = "zekit-jar-";
    private static final SymbolLookup SYMBOLS = open();

    private Library() {}

    @SuppressWarnings("restricted")
    static MethodHandle link(String name, FunctionDescriptor type, Linker.Option... options) {
        MemorySegment symbol =
                SYMBOLS.find(name)
                        .orElseThrow(
                                () ->
                                        new UnsatisfiedLinkError(
                                                FILE
                                                        + " is older than this jar: it has no "
                                                        + name));
        return Linker.nativeLinker().downcallHandle(symbol, type, options);
    }

    /** A C function, for the life of the process, that calls one of the caller's static methods. */
    @SuppressWarnings("restricted")
    static MemorySegment upcall(MethodHandles.Lookup caller, String name, FunctionDescriptor type) {
        try {
            MethodHandle target =
                    caller.findStatic(caller.lookupClass(), name, type.toMethodType());
            return Linker.nativeLinker().upcallStub(target, type, Arena.global());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name + " does not match its callback's type", e);
        }
    }

    private static SymbolLookup open() {
        String chosen = System.getProperty("zekit.library", "");
        if (!chosen.isEmpty()) {
            return load(Path.of(chosen), "Check -Dzekit.library.");
        }
        String platform = platform();
        try (InputStream packed =
                Library.class.getResourceAsStream("native/" + platform + "/" + FILE)) {
            if (packed == null) {
                throw new UnsatisfiedLinkError(
                        "This jar has no library for "
                                + platform
                                + ". Name one with -Dzekit.library=FILE.");
            }
            return unpack(packed, platform.startsWith("win-"));
        } catch (IOException e) {
            throw failure(
                    "Cannot unpack " + FILE + ". Name another folder with -Dzekit.tmpdir.", e);
        }
    }

    private static String platform() {
        String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        String processor = System.getProperty("os.arch");
        String family =
                system.startsWith("windows") ? "win" : system.startsWith("mac") ? "osx" : system;
        return family
                + "-"
                + processor.replaceAll("amd64|x86_64", "x64").replace("aarch64", "arm64");
    }

    private static SymbolLookup unpack(InputStream packed, boolean windows) throws IOException {
        Path parent =
                Path.of(System.getProperty("zekit.tmpdir", System.getProperty("java.io.tmpdir")));
        // Only its owner can enter this folder. It stays until exit, since the catalog looks beside
        // the library and nobody else must be able to take the name.
        Path folder = Files.createTempDirectory(parent, FOLDER_PREFIX);
        folder.toFile().deleteOnExit();
        Path file = folder.resolve(FILE);
        try {
            Files.copy(packed, file);
            return load(file, "If that folder forbids programs, name another with -Dzekit.tmpdir.");
        } finally {
            if (windows) {
                sweep(parent);
            } else {
                Files.deleteIfExists(file);
            }
        }
    }

    /** Windows cannot delete a loaded library, so each process removes those of finished ones. */
    private static void sweep(Path parent) throws IOException {
        long anHourAgo = Instant.now().minus(Duration.ofHours(1)).toEpochMilli();
        try (DirectoryStream<Path> folders =
                Files.newDirectoryStream(parent, FOLDER_PREFIX + "*")) {
            for (Path folder : folders) {
                File library = folder.resolve(FILE).toFile();
                if (library.lastModified() < anHourAgo && library.delete()) {
                    folder.toFile().delete();
                }
            }
        }
    }

    @SuppressWarnings("restricted")
    private static SymbolLookup load(Path file, String advice) {
        try {
            return SymbolLookup.libraryLookup(file, Arena.global());
        } catch (IllegalArgumentException e) {
            throw failure("Cannot load " + file + ". " + advice, e);
        }
    }

    private static UnsatisfiedLinkError failure(String message, Exception cause) {
        var error = new UnsatisfiedLinkError(message);
        error.initCause(cause);
        return error;
    }
}
