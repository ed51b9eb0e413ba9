namespace Zekit.Interop;

/// <summary>zekit's calls block, so their async forms block another thread.</summary>
internal static class Waiting
{
    private static readonly TimeSpan s_cancellationLatency = TimeSpan.FromMilliseconds(20);

    // A run may take hours, so it leaves the pool's threads alone.
    private static readonly TaskFactory s_ownThread = new(
        default, TaskCreationOptions.LongRunning | TaskCreationOptions.DenyChildAttach, default, TaskScheduler.Default);

    public static Task For(Func<TimeSpan, bool> wait, CancellationToken token) => Task.Run(
        () =>
        {
            while (!wait(token.CanBeCanceled ? s_cancellationLatency : Timeout.InfiniteTimeSpan))
            {
                token.ThrowIfCancellationRequested();
            }
        },
        token);

    public static Task<T> Run<T>(Func<T> run, CancellationToken token) => s_ownThread.StartNew(run, token);

    public static Task Run(Action run, CancellationToken token) => s_ownThread.StartNew(run, token);
}
