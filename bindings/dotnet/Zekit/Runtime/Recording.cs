namespace Zekit;

/// <summary>Launches, copies and fills that <see cref="DeviceQueue.Replay(Recording)"/> runs as one.</summary>
/// <param name="device">Null is the default device.</param>
public sealed unsafe class Recording(Device? device = null)
    : NativeObject(Made(zekit_recording_new(Device.HandleOf(device), out var recording), recording))
{
    private RecordingHandle Handle => Live<RecordingHandle>();

    /// <summary>Adds a launch, which keeps the arguments that the kernel has now.</summary>
    public void Launch(Kernel kernel) => Check(zekit_recording_launch(Handle, Kernel.HandleOf(kernel)));

    /// <summary>Adds a fill.</summary>
    public void Fill<T>(DeviceBuffer<T> buffer, T value) where T : unmanaged
    {
        ArgumentNullException.ThrowIfNull(buffer);
        Check(zekit_recording_fill(Handle, buffer.Handle, buffer.Offset, buffer.ByteCount, &value, sizeof(T)));
    }

    /// <summary>Adds a copy between two buffers of the recording's device.</summary>
    public void Copy<T>(DeviceBuffer<T> source, DeviceBuffer<T> destination) where T : unmanaged
    {
        Room(destination, Count(source));
        Check(zekit_recording_copy(
            Handle, source.Handle, source.Offset, destination.Handle, destination.Offset, source.ByteCount));
    }

    internal static RecordingHandle HandleOf(Recording recording)
    {
        ArgumentNullException.ThrowIfNull(recording);
        return recording.Handle;
    }
}
