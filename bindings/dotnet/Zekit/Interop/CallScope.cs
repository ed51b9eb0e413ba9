using System.Runtime.ExceptionServices;

namespace Zekit.Interop;

/// <summary>
/// One call into zekit that may call back. An exception cannot cross C, so it waits here until that call returns.
/// </summary>
internal sealed class CallScope : IDisposable
{
    [ThreadStatic]
    private static CallScope? s_current;

    private readonly CallScope? _outer = s_current;
    private ExceptionDispatchInfo? _fault;
    private ExceptionDispatchInfo? _possibleFault;

    public CallScope(Callback? objective, Action<double>? onProgress = null)
    {
        (Objective, OnProgress) = (objective, onProgress);
        objective?.Enter(this);
        s_current = this;
    }

    /// <summary>The innermost call on this thread. zekit's own threads have none.</summary>
    public static CallScope? Current => s_current;

    public Callback? Objective { get; }

    public Action<double>? OnProgress { get; }

    public void Fail(Exception exception) =>
        Interlocked.CompareExchange(ref _fault, ExceptionDispatchInfo.Capture(exception), null);

    /// <summary>For an exception of this call or another, which only the one that it cancels can tell.</summary>
    public void Suspect(Exception exception) =>
        Interlocked.CompareExchange(ref _possibleFault, ExceptionDispatchInfo.Capture(exception), null);

    public void Rethrow(bool wasCancelled) => (_fault ?? (wasCancelled ? _possibleFault : null))?.Throw();

    public void Finish(ZekitStatus status, CancellationToken token = default)
    {
        Rethrow(status == ZekitStatus.Cancelled);
        Check(status, token);
    }

    /// <summary>For a callback that reports progress, which always runs on the caller's thread.</summary>
    public static int ReportProgress(double fraction = double.NaN)
    {
        CallScope? scope = s_current;
        try
        {
            scope?.OnProgress?.Invoke(fraction);
            return 0;
        }
        catch (Exception exception)
        {
            scope!.Fail(exception);
            return 1;
        }
    }

    public void Dispose()
    {
        s_current = _outer;
        Objective?.Leave(this);
    }
}
