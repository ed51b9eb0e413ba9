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
