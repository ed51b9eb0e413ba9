package zekit;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An open GPU, or the CPU. It stays open while anything made from it is left. */
public final class Device extends Resource {
    /** A device that can be opened by its selector, such as "cuda:0". */
    public record Info(String selector, String name) {}

    /** A back end that has no device, and why. */
    public record MissingBackend(String backend, String reason) {}

    /** The driver's own handles, which last while the device is open. The CPU's are NULL. */
    public record NativeHandles(MemorySegment context, MemorySegment device) {}

    private Device(long handle) {
        super(handle, Native::zekit_device_free);
    }

    /** Opens the device that ZEKIT_DEVICE names, or else the first of {@link #list} that opens. */
    public static Device open() {
        return new Device(Native.zekit_device_open_default());
    }

    /** Opens "cpu", "level-zero", "cuda", "opencl" or "webgpu", or one by index: "cuda:1". */
    public static Device open(String selector) {
        return new Device(Native.zekit_device_open(selector));
    }

    /** As {@link #open()}, among devices with that much memory and, if asked for, doubles. */
    public static Device openFor(boolean doubles, long memoryBytes) {
        return new Device(Native.zekit_device_open_for(doubles ? 1 : 0, memoryBytes));
    }

    /** Opens the CPU with at most that many threads. 0 is ZEKIT_THREADS, or else every core. */
    public static Device openCpu(int threads) {
        return new Device(Native.zekit_device_open_cpu(threads));
    }

    /** Opens a device in your own context, which must outlive everything made from it. */
    public static Device wrap(String backend, NativeHandles handles) {
        return new Device(
                Native.zekit_device_wrap(
                        backend,
                        Check.offHeap(handles.context, "context"),
                        Check.offHeap(handles.device, "device")));
    }

    /** Whether there is a GPU. Without one, the default device is the CPU. */
    public static boolean gpuAvailable() {
        return Native.zekit_gpu_available() != 0;
    }

    /** Discrete GPUs, then integrated ones, then the CPU. This starts every GPU driver. */
    public static List<Info> list() {
        return Listing.of(
                Native.zekit_device_count(),
                (out, i) -> {
                    Native.zekit_device_info(i, out.out(0), out.out(1));
                    return new Info(out.asText(0), out.asText(1));
                });
    }

    /** As {@link #list}, but a GPU appears once for each back end that sees it. */
    public static List<Info> routes() {
        return Listing.of(
                Native.zekit_route_count(),
                (out, i) -> {
                    Native.zekit_route_info(i, out.out(0), out.out(1));
                    return new Info(out.asText(0), out.asText(1));
                });
    }

    /** The back ends that have no device. */
    public static List<MissingBackend> missingBackends() {
        return Listing.of(
                Native.zekit_missing_backend_count(),
                (out, i) -> {
                    Native.zekit_missing_backend_info(i, out.out(0), out.out(1));
                    return new MissingBackend(out.asText(0), out.asText(1));
                });
    }

    /** Such as "cuda:0". */
    public String selector() {
        return Native.zekit_device_text(this, "selector");
    }

    public String name() {
        return Native.zekit_device_text(this, "name");
    }

    /** A property such as "vendor", "target", "kind" or "formats". It is empty if unknown. */
    public Optional<String> text(String property) {
        return Optional.ofNullable(Native.zekit_device_text(this, property));
    }

    /** A property such as "memory", "max_buffer", "max_group_size" or "f64". */
    public long number(String property) {
        return Native.zekit_device_number(this, property);
    }

    /** Whether it builds modules of "spirv", "ptx", "opencl-c", "wgsl" or "intel-native". */
    public boolean takes(String format) {
        return Native.zekit_device_takes(this, format) != 0;
    }

    /** Whether its arithmetic gives the same bits as every other such device. */
    public boolean isReproducible() {
        return Native.zekit_device_is_reproducible(this) != 0;
    }

    public NativeHandles nativeHandles() {
        try (var frame = new Frame()) {
            Native.zekit_device_native(this, frame.out(0), frame.out(1));
            return new NativeHandles(frame.asPointer(0), frame.asPointer(1));
        }
    }

    /** Makes a buffer of zeros. */
    public DeviceBuffer allocate(long bytes, Placement placement) {
        return allocate(ValueLayout.JAVA_BYTE, Check.unsigned(bytes, "bytes"), placement);
    }

    /** Makes a buffer of zeros, with room for that many of a layout such as {@code JAVA_FLOAT}. */
    public DeviceBuffer allocate(MemoryLayout element, long count, Placement placement) {
        long bytes = Math.multiplyExact(element.byteSize(), Check.unsigned(count, "count"));
        long handle = Native.zekit_buffer_new(this, bytes, Convert.text(placement));
        return new DeviceBuffer(handle, element);
    }

    /**
     * Makes a buffer of your own memory, without copying: memory that the device's context can use,
     * or on OpenCL a cl_mem with the buffer's size. Its arena must stay open for as long as any
     * kernel, recording or work names the buffer. An automatic arena is kept until exit.
     */
    public DeviceBuffer wrapBuffer(MemorySegment memory) {
        return DeviceBuffer.wrap(this, memory);
    }

    public CommandQueue newQueue() {
        return new CommandQueue(Native.zekit_queue_new(this), new Loans());
    }

    /** Uses your own in-order CUstream, immediate command list or cl_command_queue. */
    public CommandQueue wrapQueue(MemorySegment queue) {
        return new CommandQueue(
                Native.zekit_queue_wrap(this, Check.offHeap(queue, "queue")), new Loans());
    }

    public Recording newRecording() {
        return new Recording(Native.zekit_recording_new(this));
    }

    /** Loads one of the {@link Catalog}'s kernels. Its arguments give each launch its shape. */
    public Kernel catalogKernel(String name) {
        return new Kernel(Native.zekit_catalog_load(this, name));
    }

    /** Loads a catalog kernel from a file of yours, which must take the same arguments. */
    public Kernel catalogKernel(String name, Path file) {
        return new Kernel(Native.zekit_catalog_load_file(this, name, Convert.text(file)));
    }

    /** Compiles a formula, as in {@code compile("size n, f32 a, f32 x[n]", "x = a*x")}. */
    public Kernel compile(String parameters, String formula) {
        return new Kernel(Native.zekit_kernel_compile(this, parameters, formula));
    }

    /** Builds SPIR-V, PTX, OpenCL C or a native binary. The bytes tell which it is. */
    public KernelModule build(byte[] code) {
        return build(null, code, BuildOptions.NONE);
    }

    /** Builds a module in a format that {@link #takes} names, or null to tell from the bytes. */
    public KernelModule build(String format, byte[] code, BuildOptions options) {
        try (var frame = new Frame();
                Resource given = options.open()) {
            MemorySegment bytes = frame.in(MemorySegment.ofArray(code));
            return new KernelModule(
                    Native.zekit_module_new(this, format, bytes, code.length, given));
        }
    }

    /** Builds the module in a file. */
    public KernelModule build(Path file) {
        return build(file, BuildOptions.NONE);
    }

    public KernelModule build(Path file, BuildOptions options) {
        try (Resource given = options.open()) {
            return new KernelModule(Native.zekit_module_load(this, Convert.text(file), given));
        }
    }
}
