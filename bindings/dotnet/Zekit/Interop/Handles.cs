namespace Zekit.Interop;

/// <summary>Null is invalid to .NET, and to zekit is "none" or "the default".</summary>
internal abstract class NativeHandle() : SafeHandle(0, ownsHandle: true)
{
    private bool _isBorrowed;

    public sealed override bool IsInvalid => handle == 0;

    public static THandle Adopt<THandle>(nint value) where THandle : NativeHandle, new()
    {
        var adopted = new THandle();
        adopted.SetHandle(value);
        return adopted;
    }

    /// <summary>For a handle that zekit lends to a callback, and retires by itself.</summary>
    public static THandle Borrow<THandle>(nint value) where THandle : NativeHandle, new()
    {
        THandle borrowed = Adopt<THandle>(value);
        borrowed._isBorrowed = true;
        return borrowed;
    }

    protected abstract ZekitStatus Free();

    protected sealed override bool ReleaseHandle() => _isBorrowed || Free() == ZekitStatus.Ok;
}

internal sealed class BufferHandle : NativeHandle
{
    private long _pressure;

    /// <summary>Tells the collector how much this small object holds, so that forgotten ones do not pile up.</summary>
    public void Weigh(long bytes)
    {
        if (bytes > 0)
        {
            GC.AddMemoryPressure(_pressure = bytes);
        }
    }

    protected override ZekitStatus Free()
    {
        if (_pressure > 0)
        {
            GC.RemoveMemoryPressure(_pressure);
        }
        return zekit_buffer_free(handle);
    }
}

internal sealed class BuildOptionsHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_build_options_free(handle);
}

internal sealed class CancellationHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_cancellation_free(handle);
}

internal sealed class CheckpointHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_checkpoint_free(handle);
}

internal sealed class ColonyHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_colony_free(handle);
}

internal sealed class DeviceHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_device_free(handle);
}

internal sealed class EventHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_event_free(handle);
}

internal sealed class FitHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_fit_free(handle);
}

internal sealed class FrontHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_front_free(handle);
}

internal sealed class KernelHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_kernel_free(handle);
}

internal sealed class ModuleHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_module_free(handle);
}

internal sealed class NetworkHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_network_free(handle);
}

internal sealed class OptimizerHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_optimizer_free(handle);
}

internal sealed class ProblemHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_problem_free(handle);
}

internal sealed class QueueHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_queue_free(handle);
}

internal sealed class RecordingHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_recording_free(handle);
}

internal sealed class ViewHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_view_free(handle);
}

internal sealed class WorkspaceHandle : NativeHandle
{
    protected override ZekitStatus Free() => zekit_workspace_free(handle);
}

/// <summary>Keeps a handle from being freed, by Dispose or the collector, while memory that it owns is read.</summary>
internal readonly ref struct Lease
{
    private readonly NativeHandle _handle;

    public Lease(NativeHandle handle)
    {
        bool isTaken = false;
        handle.DangerousAddRef(ref isTaken);
        _handle = handle;
    }

    public void Dispose() => _handle.DangerousRelease();
}
