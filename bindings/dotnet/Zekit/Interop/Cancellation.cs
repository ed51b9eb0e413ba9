namespace Zekit.Interop;

/// <summary>A token as a zekit_cancellation, for one call. One that cannot be cancelled costs nothing.</summary>
internal readonly ref struct Cancellation
{
    private static readonly CancellationHandle s_none = new();

    private readonly CancellationToken _token;
    private readonly CancellationTokenRegistration _registration;

    public Cancellation(CancellationToken token)
    {
        _token = token;
        Handle = token.CanBeCanceled ? Made(zekit_cancellation_new(out var made), made) : s_none;
        _registration = token.UnsafeRegister(handle => zekit_cancellation_request((CancellationHandle)handle!), Handle);
    }

    public CancellationHandle Handle { get; }

    /// <summary>Runs an object that has a cancel of its own, which stops the run in progress or else the next.</summary>
    public static ZekitStatus Run<THandle>(
        THandle handle, Func<THandle, ZekitStatus> run, Func<THandle, ZekitStatus> cancel, CancellationToken token)
        where THandle : NativeHandle
    {
        token.ThrowIfCancellationRequested();
        using var lease = new Lease(handle);
        bool wasAskedToStop = false;
        ZekitStatus status;
        using (token.UnsafeRegister(_ => wasAskedToStop = cancel(handle) == ZekitStatus.Ok, null))
        {
            status = run(handle);
        }
        // A request that came just too late would stop the next run, so it is spent here. No work is done.
        return wasAskedToStop && status is not (ZekitStatus.Cancelled or ZekitStatus.Busy) ? run(handle) : status;
    }

    public void Check(ZekitStatus status) => Native.Check(status, _token);

    public void Dispose()
    {
        _registration.Dispose();
        if (Handle != s_none)
        {
            Handle.Dispose();
        }
    }
}
