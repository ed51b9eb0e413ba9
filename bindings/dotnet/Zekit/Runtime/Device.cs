namespace Zekit;

/// <summary>A device that can be opened by its selector, such as "cuda:0".</summary>
public sealed record DeviceInfo(string Selector, string Name);

/// <summary>A back end that has no device, and why, in words for the user.</summary>
public sealed record MissingBackend(string Backend, string Reason);

/// <summary>Where a buffer's memory is.</summary>
internal enum Placement
{
    Device,
    Shared,
    Host,
}

/// <summary>An open GPU, or the CPU. Any number of threads may use it at once.</summary>
public sealed unsafe partial class Device : NativeObject
{
    private static readonly DeviceHandle s_none = new();

    private Device(DeviceHandle handle) : base(handle)
    {
    }

    /// <summary>Whether there is a GPU. Without one, the default device is the CPU.</summary>
    public static bool IsGpuAvailable => zekit_gpu_available() != 0;

    /// <summary>The driver's context and device, which last while this is open.</summary>
    public (nint Context, nint Device) DriverHandles
    {
        get
        {
            void* context, device;
            Check(zekit_device_native(Handle, &context, &device));
            return ((nint)context, (nint)device);
        }
    }

    private DeviceHandle Handle => Live<DeviceHandle>();

    /// <summary>Each GPU once, discrete ones first, and then the CPU. This starts every GPU driver.</summary>
    public static IReadOnlyList<DeviceInfo> List() =>
        ListOf(zekit_device_count, zekit_device_info, (_, selector, name) => new DeviceInfo(selector, name));

    /// <summary>As <see cref="List"/>, with a GPU once for each back end that sees it.</summary>
    public static IReadOnlyList<DeviceInfo> ListRoutes() =>
        ListOf(zekit_route_count, zekit_route_info, (_, selector, name) => new DeviceInfo(selector, name));

    /// <summary>The back ends that have no device.</summary>
    public static IReadOnlyList<MissingBackend> ListMissingBackends() =>
        ListOf(zekit_missing_backend_count, zekit_missing_backend_info, (_, name, why) => new MissingBackend(name, why));

    /// <summary>Opens the device that ZEKIT_DEVICE names, or else the first of the list that opens.</summary>
    public static Device Open() => new(Made(zekit_device_open_default(out var device), device));

    /// <summary>Opens "cpu", "level-zero", "cuda", "opencl" or "webgpu", with an optional index, as in "cuda:1".</summary>
    public static Device Open(string selector) => new(Made(zekit_device_open(selector, out var device), device));

    /// <summary>As <see cref="Open()"/>, among the devices that have doubles or this many bytes.</summary>
    public static Device OpenFor(bool doubles = false, long memory = 0) =>
        new(Made(zekit_device_open_for(doubles ? 1 : 0, (ulong)Size(memory), out var device), device));

    /// <summary>Opens the CPU, for at most this many threads. With 0 it follows ZEKIT_THREADS, or uses all.</summary>
    public static Device OpenCpu(int threads = 0) =>
        new(Made(zekit_device_open_cpu(Size(threads), out var device), device));

    /// <summary>Opens a device in a driver's context of your own, which must outlive all that is made from it.</summary>
    public static Device Wrap(string backend, nint context, nint device) =>
        new(Made(zekit_device_wrap(backend, (void*)context, (void*)device, out var wrapped), wrapped));

    /// <summary>Makes a buffer of zeros where kernels are fastest. The host reaches it by copying.</summary>
    public DeviceBuffer<T> AllocDevice<T>(long length) where T : unmanaged =>
        new(Allocate<T>(length, Placement.Device), length);

    /// <summary>Makes a buffer of zeros that the host and the device use in turn.</summary>
    public SharedBuffer<T> AllocShared<T>(long length) where T : unmanaged =>
        new(Allocate<T>(length, Placement.Shared), length);

    /// <summary>Makes a buffer of zeros in the host's memory, which is the fastest source for a copy.</summary>
    public SharedBuffer<T> AllocHost<T>(long length) where T : unmanaged =>
        new(Allocate<T>(length, Placement.Host), length);

    /// <summary>Makes a buffer as <see cref="AllocDevice"/> does, with a copy of the values.</summary>
    public DeviceBuffer<T> Upload<T>(ReadOnlySpan<T> values) where T : unmanaged
    {
        DeviceBuffer<T> buffer = AllocDevice<T>(values.Length);
        buffer.CopyFrom(values);
        return buffer;
    }

    /// <inheritdoc cref="Upload{T}(ReadOnlySpan{T})"/>
    public DeviceBuffer<T> Upload<T>(T[] values) where T : unmanaged => Upload<T>(Flat(values));

    /// <summary>
    /// Makes a buffer of your own memory, without copying: a pointer that the device can use, or on OpenCL a cl_mem.
    /// It must outlive the buffer and all that uses it.
    /// </summary>
    public DeviceBuffer<T> WrapBuffer<T>(nint memory, long length) where T : unmanaged =>
        new(Made(zekit_buffer_wrap(Handle, (void*)memory, BytesOf<T>(length), out var buffer), buffer), length);

    internal static DeviceHandle HandleOf(Device? device) => device?.Handle ?? s_none;

    private static nint BytesOf<T>(long length) where T : unmanaged
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(length, nint.MaxValue / sizeof(T));
        return Size(length) * sizeof(T);
    }

    private BufferHandle Allocate<T>(long length, Placement placement) where T : unmanaged
    {
        Check(zekit_buffer_new(Handle, BytesOf<T>(length), placement.Name(), out BufferHandle buffer));
        nint bytes;
        Check(zekit_buffer_size(buffer, &bytes));
        buffer.Weigh(bytes);
        return buffer;
    }
}
