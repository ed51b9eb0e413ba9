package zekit;

import java.util.List;

/** An optimisation algorithm, whose name an {@link Optimizer} takes. */
public record Algorithm(String name, String description, List<Option> options) {
    /** An option and, in words, what it does, the values that it takes and its default. */
    public record Option(String name, String description, String values, String defaultValue) {
        static Option read(Frame out) {
            return new Option(out.asText(0), out.asText(1), out.asText(2), out.asText(3));
        }
    }

    public static List<Algorithm> list() {
        return Listing.of(
                Native.zekit_algorithm_count(),
                (out, i) -> {
                    Native.zekit_algorithm_info(i, out.out(0), out.out(1));
                    return new Algorithm(out.asText(0), out.asText(1), options(i));
                });
    }

    private static List<Option> options(long algorithm) {
        return Listing.of(
                Native.zekit_option_count(algorithm),
                (out, i) -> {
                    Native.zekit_option_info(
                            algorithm, i, out.out(0), out.out(1), out.out(2), out.out(3));
                    return Option.read(out);
                });
    }
}
