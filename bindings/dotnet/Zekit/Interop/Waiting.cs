namespace Zekit.Interop;

/// <summary>zekit's calls block, so their async forms block another thread.</summary>
internal static class Waiting
{
    private static readonly TimeSpan s_cancellationLatency = TimeSpan.FromMilliseconds(20);

    public static Task For(Func<TimeSpan, bool> wait, CancellationToken token) => Task.Run(
        () =>
        {
            while (!wait(token.CanBeCanceled ? s_cancellationLatency : Timeout.InfiniteTimeSpan))
            {
                token.ThrowIfCancellationRequested();
            }
        },
        token);

    /// <summary>A run may take hours, so it gets a thread of its own and leaves the pool's alone.</summary>
    public static Task<T> Run<T>(Func<T> run, CancellationToken token) => Task.Factory.StartNew(
        run, token, TaskCreationOptions.LongRunning | TaskCreationOptions.DenyChildAttach, TaskScheduler.Default);
}
