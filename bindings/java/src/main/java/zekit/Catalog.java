package zekit;

import java.util.List;

/** The kernels that come with zekit. {@link Device#catalogKernel(String)} loads one. */
public final class Catalog {
    /** A kernel, what it is for, and what it computes. */
    public record Entry(
            String name, String description, String equation, List<Argument> arguments) {}

    /** An argument, with a layout such as "f32[count]" and a direction: "in", "out" or "inout". */
    public record Argument(String name, String layout, String direction, String description) {}

    private Catalog() {}

    public static List<Entry> entries() {
        return Listing.of(
                Native.zekit_catalog_count(),
                (out, i) -> {
                    Native.zekit_catalog_info(i, out.out(0), out.out(1), out.out(2));
                    return new Entry(out.asText(0), out.asText(1), out.asText(2), arguments(i));
                });
    }

    private static List<Argument> arguments(long kernel) {
        return Listing.of(
                Native.zekit_catalog_argument_count(kernel),
                (out, i) -> {
                    Native.zekit_catalog_argument_info(
                            kernel, i, out.out(0), out.out(1), out.out(2), out.out(3));
                    return new Argument(out.asText(0), out.asText(1), out.asText(2), out.asText(3));
                });
    }

    /** A kernel's SPIR-V, in the form that suits any device. */
    public static byte[] spirv(String name) {
        return spirv(name, null);
    }

    /** A kernel's SPIR-V for a target such as "acm-g10". */
    public static byte[] spirv(String name, String target) {
        try (var frame = new Frame()) {
            Native.zekit_catalog_spirv(name, target, frame.out(0), frame.out(1));
            return frame.asBytes(0);
        }
    }
}
