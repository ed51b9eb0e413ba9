package zekit;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A kernel from the catalog, a formula or a module, with the arguments of its next launch. Each is
 * set by name or by index, is checked, and stays until it is set again. Threads that need different
 * arguments each use a {@link #copy}.
 */
public final class Kernel extends Resource {
    /**
     * One parameter.
     *
     * @param name empty if the module kept none
     * @param kind such as "buffer", "read-only buffer", "integer", "float", "local" or "bytes"
     * @param bytes the size of a value, and otherwise 0
     */
    public record Parameter(Optional<String> name, String kind, long bytes) {}

    /** The most work-items in a group, and the size that is required along each axis, or zeros. */
    public record GroupLimits(int most, int x, int y, int z) {}

    /** The step of the search that found a catalog kernel, such as "embedded", and its file. */
    public record Origin(String step, Optional<Path> file) {}

    Kernel(long handle) {
        super(handle, Native::zekit_kernel_free);
    }

    /** The same code, with a copy of the arguments. Nothing is compiled. */
    public Kernel copy() {
        return new Kernel(Native.zekit_kernel_clone(this));
    }

    public synchronized List<Parameter> parameters() {
        return Listing.of(
                Native.zekit_kernel_parameter_count(this),
                (out, i) -> {
                    Native.zekit_kernel_parameter_info(this, i, out.out(0), out.out(1), out.out(2));
                    return new Parameter(
                            Optional.ofNullable(out.asText(0)), out.asText(1), out.asLong(2));
                });
    }

    public synchronized Origin origin() {
        try (var frame = new Frame()) {
            Native.zekit_kernel_origin(this, frame.out(0), frame.out(1));
            return new Origin(frame.asText(0), Optional.ofNullable(frame.asText(1)).map(Path::of));
        }
    }

    /**
     * Passes a buffer, which the kernel keeps alive. One allocated with a layout such as {@code
     * JAVA_FLOAT} must have the type that a formula or the catalog declares.
     */
    public Kernel set(String name, DeviceBuffer buffer) {
        return set(name, buffer, 0);
    }

    public Kernel set(int index, DeviceBuffer buffer) {
        return set(index, buffer, 0);
    }

    /** Passes a buffer from an offset in bytes, a multiple of the device's "offset_alignment". */
    public Kernel set(String name, DeviceBuffer buffer, long offset) {
        requireElements(name, 0, buffer);
        Native.zekit_kernel_set_buffer(this, name, buffer, offset);
        return this;
    }

    public Kernel set(int index, DeviceBuffer buffer, long offset) {
        requireElements(null, index, buffer);
        Native.zekit_kernel_set_buffer_at(this, index, buffer, offset);
        return this;
    }

    private void requireElements(String name, int index, DeviceBuffer buffer) {
        if (buffer == null || buffer.numberType == null) {
            return;
        }
        String wanted = Native.zekit_kernel_element_type(this, name, index);
        if (wanted != null
                && Convert.choice(ElementType.class, wanted).layout().carrier()
                        != buffer.numberType) {
            String label = name == null ? "argument " + index : "`" + name + "`";
            throw new IllegalArgumentException(
                    label + " must hold " + wanted + ", not " + buffer.numberType);
        }
    }

    /** Passes an integer of whichever size the parameter is. One that does not fit is refused. */
    public Kernel set(String name, long value) {
        Native.zekit_kernel_set_integer(this, name, value);
        return this;
    }

    public Kernel set(int index, long value) {
        Native.zekit_kernel_set_integer_at(this, index, value);
        return this;
    }

    /** Passes a float or a double, whichever the parameter is. */
    public Kernel set(String name, double value) {
        Native.zekit_kernel_set_float(this, name, value);
        return this;
    }

    public Kernel set(int index, double value) {
        Native.zekit_kernel_set_float_at(this, index, value);
        return this;
    }

    /** Passes any value, such as a structure, exactly as the kernel lays it out. */
    public Kernel setBytes(String name, MemorySegment value) {
        try (var frame = new Frame()) {
            Native.zekit_kernel_set_bytes(this, name, frame.in(value), value.byteSize());
        }
        return this;
    }

    public Kernel setBytes(int index, MemorySegment value) {
        try (var frame = new Frame()) {
            Native.zekit_kernel_set_bytes_at(this, index, frame.in(value), value.byteSize());
        }
        return this;
    }

    /** Gives each work-group this much local memory. */
    public Kernel setLocal(String name, int bytes) {
        Native.zekit_kernel_set_local(this, name, bytes);
        return this;
    }

    public Kernel setLocal(int index, int bytes) {
        Native.zekit_kernel_set_local_at(this, index, bytes);
        return this;
    }

    /** Sets how many work-items of a module's kernel run. Exactly these do. */
    public Kernel items(long count) {
        return items(count, 1, 1);
    }

    public Kernel items(long x, long y, long z) {
        Native.zekit_kernel_set_items(this, x, y, z);
        return this;
    }

    /** Sets the work-items in a group, which must divide the items. Zeros restore the default. */
    public Kernel groupSize(int x, int y, int z) {
        Native.zekit_kernel_set_group_size(this, x, y, z);
        return this;
    }

    public GroupLimits groupLimits() {
        try (var frame = new Frame()) {
            Native.zekit_kernel_group_limits(
                    this, frame.out(0), frame.out(1), frame.out(2), frame.out(3));
            return new GroupLimits(frame.asInt(0), frame.asInt(1), frame.asInt(2), frame.asInt(3));
        }
    }

    /** Launches after earlier work on its buffers, and waits. */
    public void run() {
        Native.zekit_kernel_run(this);
    }

    /** Throws if a queued launch of a formula used an index out of range since the last check. */
    public void check() {
        Native.zekit_kernel_check(this);
    }
}
