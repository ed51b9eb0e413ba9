package zekit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** How to build a module. It is immutable: start from {@link #NONE}. */
public final class BuildOptions {
    /** No flags and no constants. */
    public static final BuildOptions NONE = new BuildOptions("", List.of());

    private record Constant(int id, byte[] value) {}

    private final String flags;
    private final List<Constant> constants;

    private BuildOptions(String flags, List<Constant> constants) {
        this.flags = flags;
        this.constants = constants;
    }

    /** What the driver's compiler is told, such as "-DWIDTH=8". */
    public BuildOptions withFlags(String text) {
        return new BuildOptions(Objects.requireNonNull(text), constants);
    }

    /** A specialisation constant of a SPIR-V module. The build checks its id and its size. */
    public BuildOptions withConstant(int id, MemorySegment value) {
        var more = new ArrayList<>(constants);
        more.add(new Constant(id, value.toArray(JAVA_BYTE)));
        return new BuildOptions(flags, more);
    }

    public BuildOptions withConstant(int id, int value) {
        return withConstant(id, MemorySegment.ofArray(new int[] {value}));
    }

    public BuildOptions withConstant(int id, float value) {
        return withConstant(id, Float.floatToRawIntBits(value));
    }

    Resource open() {
        Resource options =
                Resource.of(Native.zekit_build_options_new(), Native::zekit_build_options_free);
        try (var frame = new Frame()) {
            Native.zekit_build_options_set_flags(options, flags);
            for (Constant constant : constants) {
                MemorySegment value = frame.in(MemorySegment.ofArray(constant.value));
                Native.zekit_build_options_set_constant(
                        options, constant.id, value, value.byteSize());
            }
        }
        return options;
    }
}
