namespace Zekit;

/// <summary>A point in a queue. Disposing of it does not stop the work.</summary>
public sealed class DeviceEvent : NativeObject
{
    internal DeviceEvent(nint handle) : base(NativeHandle.Adopt<EventHandle>(handle))
    {
    }

    /// <summary>Whether the work before it has ended.</summary>
    public bool IsCompleted => Wait(TimeSpan.Zero);

    internal EventHandle Handle => Live<EventHandle>();

    /// <summary>Waits for the work before it.</summary>
    public void Wait() => Wait(Timeout.InfiniteTimeSpan);

    /// <summary>Waits, and says whether the work ended in time. If not, it goes on.</summary>
    public bool Wait(TimeSpan timeout) => InTime(zekit_event_wait(Handle, Seconds(timeout)));

    /// <summary>Waits without blocking the caller. Cancelling ends the wait, and not the work.</summary>
    public Task WaitAsync(CancellationToken cancellationToken = default) =>
        IsCompleted ? Task.CompletedTask : Waiting.For(Wait, cancellationToken);

    /// <summary>Waits, and gives how long its work took by the device's clock.</summary>
    public unsafe TimeSpan GetDuration()
    {
        double seconds;
        Check(zekit_event_seconds(Handle, &seconds));
        return TimeSpan.FromSeconds(seconds);
    }
}
