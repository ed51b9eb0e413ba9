namespace Zekit.Interop;

/// <summary>The conventions of zekit.h: statuses, text and lists.</summary>
internal static unsafe partial class Native
{
    internal static void Check(ZekitStatus status)
    {
        ZekitLibrary.ThrowHandlerFault();
        if (status != ZekitStatus.Ok)
        {
            throw Failure(status);
        }
    }

    /// <summary>The message is the thread's, so call this before any await.</summary>
    internal static Exception Failure(ZekitStatus status)
    {
        string message = Text(zekit_last_error());
        return status switch
        {
            ZekitStatus.InvalidArgument => new ArgumentException(message),
            ZekitStatus.InvalidHandle => new ObjectDisposedException(null, message),
            ZekitStatus.Unsupported => new NotSupportedException(message),
            ZekitStatus.OutOfMemory => new InsufficientMemoryException(message),
            ZekitStatus.Busy => new InvalidOperationException(message),
            ZekitStatus.Cancelled => new OperationCanceledException(message),
            ZekitStatus.FileFailed => new IOException(message),
            _ => new ZekitException(status, message),
        };
    }

    internal static void Check(ZekitStatus status, CancellationToken token)
    {
        if (status == ZekitStatus.Cancelled)
        {
            token.ThrowIfCancellationRequested();
        }
        Check(status);
    }

    /// <summary>Checks a call that makes a handle, in one expression: arguments are evaluated in order.</summary>
    internal static THandle Made<THandle>(ZekitStatus status, THandle handle) where THandle : NativeHandle
    {
        Check(status);
        return handle;
    }

    /// <summary>Checks a wait, for which running out of time is no failure.</summary>
    internal static bool InTime(ZekitStatus status)
    {
        Check(status == ZekitStatus.TimedOut ? ZekitStatus.Ok : status);
        return status == ZekitStatus.Ok;
    }

    internal static double Seconds(TimeSpan timeout) =>
        timeout == Timeout.InfiniteTimeSpan ? double.PositiveInfinity : timeout.TotalSeconds;

    internal static string Text(byte* text) => OptionalText(text) ?? "";

    internal static string? OptionalText(byte* text) => Marshal.PtrToStringUTF8((nint)text);

    internal static byte[] Bytes(void* data, nint count) => new ReadOnlySpan<byte>(data, checked((int)count)).ToArray();

    internal delegate ZekitStatus Counter(nint* count);

    /// <summary>Reads one of the C API's pairs of a _count and an _info function.</summary>
    internal static T[] ListOf<T>(Counter counter, Func<nint, T> info)
    {
        nint count;
        Check(counter(&count));
        var items = new T[count];
        for (int index = 0; index < items.Length; index++)
        {
            items[index] = info(index);
        }
        return items;
    }

    internal delegate ZekitStatus Describer(nint index, byte** first, byte** second);

    /// <summary>The same, where each entry is two strings.</summary>
    internal static T[] ListOf<T>(Counter counter, Describer describer, Func<nint, string, string, T> make) =>
        ListOf(counter, index =>
        {
            byte* first, second;
            Check(describer(index, &first, &second));
            return make(index, Text(first), Text(second));
        });
}
