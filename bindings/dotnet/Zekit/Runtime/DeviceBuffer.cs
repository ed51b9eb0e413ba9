namespace Zekit;

/// <summary>Memory on a device, whatever its elements are.</summary>
public abstract unsafe class DeviceBuffer : NativeObject
{
    private protected DeviceBuffer(BufferHandle handle, nint offset, long length, int elementSize, bool ownsHandle)
        : base(handle, ownsHandle) =>
        (Offset, Length, ByteCount) = (offset, length, (nint)length * elementSize);

    /// <summary>How many elements it has.</summary>
    public long Length { get; }

    /// <summary>The driver's pointer, or on OpenCL its cl_mem. For a slice, it is that of the whole buffer.</summary>
    public nint DriverHandle
    {
        get
        {
            void* memory;
            Check(zekit_buffer_native(Handle, &memory));
            return (nint)memory;
        }
    }

    internal static BufferHandle None { get; } = new();

    internal virtual BufferHandle Handle => Live<BufferHandle>();

    internal nint Offset { get; }

    internal nint ByteCount { get; }

    /// <summary>Null for bytes and structures, which may hold anything.</summary>
    internal abstract string? NumberType { get; }
}

/// <summary>
/// Elements on a device. Each method waits for earlier work on the buffer, and returns when its own is done.
/// </summary>
public unsafe class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    private readonly DeviceBuffer? _whole;

    internal DeviceBuffer(BufferHandle handle, long length) : base(handle, 0, length, sizeof(T), ownsHandle: true)
    {
    }

    private DeviceBuffer(DeviceBuffer whole, nint offset, long length)
        : base(whole.Handle, offset, length, sizeof(T), ownsHandle: false) => _whole = whole;

    internal override string? NumberType => Names.OptionalElement<T>()
        ?? (sizeof(T) > 1 && (typeof(T).IsPrimitive || typeof(T) == typeof(Half)) ? typeof(T).Name : null);

    internal override BufferHandle Handle
    {
        get
        {
            BufferHandle handle = base.Handle;
            return _whole?.Handle ?? handle;
        }
    }

    /// <summary>The elements from <paramref name="start"/> on. A slice shares them, and needs no disposing.</summary>
    public DeviceBuffer<T> Slice(long start) => Slice(start, Length - start);

    /// <inheritdoc cref="Slice(long)"/>
    public DeviceBuffer<T> Slice(long start, long length)
    {
        CheckRange(start, length);
        return new(_whole ?? this, Offset + ((nint)start * sizeof(T)), length);
    }

    /// <summary>Copies values in, to the start.</summary>
    public void CopyFrom(ReadOnlySpan<T> source)
    {
        nint bytes = BytesFor(source.Length);
        fixed (T* data = source)
        {
            Check(zekit_buffer_write(Handle, Offset, data, bytes));
        }
    }

    /// <summary>Copies every element out.</summary>
    public void CopyTo(Span<T> destination)
    {
        Room(destination.Length, Length);
        fixed (T* data = destination)
        {
            Check(zekit_buffer_read(Handle, Offset, data, ByteCount));
        }
    }

    /// <summary>Copies every element to a buffer of any device.</summary>
    public void CopyTo(DeviceBuffer<T> destination)
    {
        Room(destination, Length);
        Check(zekit_buffer_copy(Handle, Offset, destination.Handle, destination.Offset, ByteCount));
    }

    /// <summary>Copies every element to a new array.</summary>
    public T[] ToArray()
    {
        T[] array = GC.AllocateUninitializedArray<T>(checked((int)Length));
        CopyTo(array);
        return array;
    }

    /// <summary>Sets every element, which must have 1, 2, 4, 8 or 16 bytes.</summary>
    public void Fill(T value) => Check(zekit_buffer_fill(Handle, Offset, ByteCount, &value, sizeof(T)));

    /// <summary>The size of a source that must fit.</summary>
    internal nint BytesFor(int source)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(source, Length);
        return (nint)source * sizeof(T);
    }

    private protected void CheckRange(long start, long length)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(Size(start), Length, nameof(start));
        ArgumentOutOfRangeException.ThrowIfGreaterThan(Size(length), Length - start, nameof(length));
    }
}
