namespace Zekit;

/// <summary>
/// Something that the library holds. Dispose of objects in any order and on any thread, or leave them to the
/// garbage collector: each keeps alive what it needs.
/// </summary>
public abstract class NativeObject : IDisposable
{
    private readonly NativeHandle _handle;
    private readonly bool _ownsHandle;
    private volatile int _disposals;

    private protected NativeObject(NativeHandle handle, bool ownsHandle = true) =>
        (_handle, _ownsHandle) = (handle, ownsHandle);

    /// <summary>The handle, for code of your own that calls zekit's C API.</summary>
    public SafeHandle SafeHandle => Live<NativeHandle>();

    /// <summary>Frees the object. Any later use throws <see cref="ObjectDisposedException"/>.</summary>
    public void Dispose()
    {
        // The default queue and workspace are null handles, which the whole process shares.
        if (_handle.IsInvalid || Interlocked.Exchange(ref _disposals, 1) != 0)
        {
            return;
        }
        OnDisposing();
        if (_ownsHandle)
        {
            _handle.Dispose();
        }
        GC.SuppressFinalize(this);
    }

    private protected virtual void OnDisposing()
    {
    }

    /// <summary>A SafeHandle alone would go on working for as long as another thread's call is using it.</summary>
    private protected THandle Live<THandle>() where THandle : NativeHandle
    {
        ObjectDisposedException.ThrowIf(_disposals != 0, this);
        return (THandle)_handle;
    }
}
