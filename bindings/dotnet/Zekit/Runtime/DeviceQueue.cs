using System.Buffers;

namespace Zekit;

/// <summary>
/// Work that runs in order while the host goes on; on the CPU, the call that adds it does it. Work also waits for
/// work on other queues that shares a buffer with it. Disposing of a queue waits for its work.
/// </summary>
public sealed class DeviceQueue : NativeObject
{
    /// <summary>Makes a queue on a device, or on the default one.</summary>
    public DeviceQueue(Device? device = null) : this(Made(zekit_queue_new(Device.HandleOf(device), out var queue), queue))
    {
    }

    internal DeviceQueue(QueueHandle handle) : base(handle)
    {
    }

    /// <summary>The default queue of whichever device the work belongs to. Finishing it waits for all of them.</summary>
    public static DeviceQueue Default { get; } = new(new QueueHandle());

    /// <summary>The driver's stream, immediate command list or command queue.</summary>
    public unsafe nint DriverHandle
    {
        get
        {
            void* native;
            Check(zekit_queue_native(Handle, &native));
            return (nint)native;
        }
    }

    internal QueueHandle Handle => Live<QueueHandle>();

    /// <summary>Makes a queue of a driver's in-order one, which must outlive it and its events.</summary>
    public static unsafe DeviceQueue Wrap(Device device, nint driverHandle) =>
        new(Made(zekit_queue_wrap(Device.HandleOf(device), (void*)driverHandle, out var queue), queue));

    /// <summary>Adds a launch, with the arguments that the kernel has now.</summary>
    public unsafe void Launch(Kernel kernel) => Check(zekit_queue_launch(Handle, Kernel.HandleOf(kernel), null));

    /// <summary>Adds a launch that is timed, and gives its end.</summary>
    public unsafe void Launch(Kernel kernel, out DeviceEvent end)
    {
        nint handle = 0;
        end = Ended(zekit_queue_launch(Handle, Kernel.HandleOf(kernel), &handle), handle);
    }

    /// <summary>Adds a fill.</summary>
    public unsafe void Fill<T>(DeviceBuffer<T> buffer, T value) where T : unmanaged => Check(AddFill(buffer, value, null));

    /// <summary>Adds a fill that is timed, and gives its end.</summary>
    public unsafe void Fill<T>(DeviceBuffer<T> buffer, T value, out DeviceEvent end) where T : unmanaged
    {
        nint handle = 0;
        end = Ended(AddFill(buffer, value, &handle), handle);
    }

    /// <summary>Adds a copy between two buffers of the queue's device.</summary>
    public unsafe void Copy<T>(DeviceBuffer<T> source, DeviceBuffer<T> destination) where T : unmanaged =>
        Check(AddCopy(source, destination, null));

    /// <summary>Adds a copy that is timed, and gives its end.</summary>
    public unsafe void Copy<T>(DeviceBuffer<T> source, DeviceBuffer<T> destination, out DeviceEvent end)
        where T : unmanaged
    {
        nint handle = 0;
        end = Ended(AddCopy(source, destination, &handle), handle);
    }

    /// <summary>Adds a run of a recording, to which nothing can then be added.</summary>
    public unsafe void Replay(Recording recording) => Check(zekit_queue_replay(Handle, Recording.HandleOf(recording), null));

    /// <summary>Adds a run of a recording that is timed, and gives its end.</summary>
    public unsafe void Replay(Recording recording, out DeviceEvent end)
    {
        nint handle = 0;
        end = Ended(zekit_queue_replay(Handle, Recording.HandleOf(recording), &handle), handle);
    }

    /// <summary>Adds a copy from the host. Leave the source alone until the task gives the copy's duration.</summary>
    public unsafe Task<TimeSpan> WriteAsync<T>(DeviceBuffer<T> buffer, ReadOnlyMemory<T> source) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(buffer);
        (QueueHandle queue, BufferHandle target, nint bytes) = (Handle, buffer.Handle, buffer.BytesFor(source.Length));
        return Transfer(source.Pin(), (data, end) => zekit_queue_write(queue, target, buffer.Offset, data, bytes, end));
    }

    /// <summary>Adds a copy to the host. Leave the destination alone until the task gives the copy's duration.</summary>
    public unsafe Task<TimeSpan> ReadAsync<T>(DeviceBuffer<T> buffer, Memory<T> destination) where T : unmanaged
    {
        Room(destination.Length, Count(buffer));
        (QueueHandle queue, BufferHandle source, nint bytes) = (Handle, buffer.Handle, buffer.ByteCount);
        return Transfer(destination.Pin(), (data, end) => zekit_queue_read(queue, source, buffer.Offset, data, bytes, end));
    }

    /// <inheritdoc cref="WriteAsync{T}(DeviceBuffer{T}, ReadOnlyMemory{T})"/>
    public Task<TimeSpan> WriteAsync<T>(DeviceBuffer<T> buffer, T[] source) where T : unmanaged =>
        WriteAsync(buffer, new ReadOnlyMemory<T>(source ?? throw new ArgumentNullException(nameof(source))));

    /// <summary>An event for the end of everything added so far.</summary>
    public unsafe DeviceEvent Mark()
    {
        nint handle = 0;
        return Ended(zekit_queue_mark(Handle, &handle), handle);
    }

    /// <summary>Makes later work wait for an event of the same device. The host does not wait.</summary>
    public void WaitFor(DeviceEvent earlier)
    {
        ArgumentNullException.ThrowIfNull(earlier);
        Check(zekit_queue_wait_for(Handle, earlier.Handle));
    }

    /// <summary>Waits for everything added so far.</summary>
    public void Finish() => Finish(Timeout.InfiniteTimeSpan);

    /// <summary>Waits, and says whether the work ended in time. If not, it goes on.</summary>
    public bool Finish(TimeSpan timeout) => InTime(zekit_queue_finish(Handle, Seconds(timeout)));

    /// <summary>Waits without blocking the caller. Cancelling ends the wait, and not the work.</summary>
    public Task FinishAsync(CancellationToken cancellationToken = default) =>
        Finish(TimeSpan.Zero) ? Task.CompletedTask : Waiting.For(Finish, cancellationToken);

    private static DeviceEvent Ended(ZekitStatus status, nint handle)
    {
        DeviceEvent? end = status == ZekitStatus.Ok ? new(handle) : null;
        Check(status);
        return end!;
    }

    private unsafe ZekitStatus AddFill<T>(DeviceBuffer<T> buffer, T value, nint* end) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(buffer);
        return zekit_queue_fill(Handle, buffer.Handle, buffer.Offset, buffer.ByteCount, &value, sizeof(T), end);
    }

    private unsafe ZekitStatus AddCopy(DeviceBuffer source, DeviceBuffer destination, nint* end)
    {
        Room(destination, Count(source));
        return zekit_queue_copy(
            Handle, source.Handle, source.Offset, destination.Handle, destination.Offset, source.ByteCount, end);
    }

    private unsafe delegate ZekitStatus HostCopy(void* data, nint* end);

    private static unsafe Task<TimeSpan> Transfer(MemoryHandle pin, HostCopy add)
    {
        nint end = 0;
        try
        {
            ZekitStatus status = add(pin.Pointer, &end);
            return status == ZekitStatus.Ok ? Unpin(pin, new(end)) : throw Failure(status);
        }
        catch
        {
            pin.Dispose();
            throw;
        }
    }

    /// <summary>If the wait fails, the driver may yet touch the memory, so it stays pinned.</summary>
    private static async Task<TimeSpan> Unpin(MemoryHandle pin, DeviceEvent end)
    {
        using (end)
        {
            await end.WaitAsync().ConfigureAwait(false);
            pin.Dispose();
            return end.GetDuration();
        }
    }
}
