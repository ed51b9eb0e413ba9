using System.Runtime.ExceptionServices;

namespace Zekit;

/// <summary>How much is logged.</summary>
public enum ZekitLogLevel
{
    /// <summary>Nothing.</summary>
    Off,
    /// <summary>Each call that fails.</summary>
    Error,
    /// <summary>Trouble that zekit worked around.</summary>
    Warn,
    /// <summary>What zekit chose.</summary>
    Info,
    /// <summary>The same, in more detail.</summary>
    Debug,
    /// <summary>Each call to a driver.</summary>
    Trace,
}

/// <summary>One message of the log. Its source is the part of zekit that speaks, such as "zekit::driver".</summary>
public readonly record struct ZekitLogEntry(ZekitLogLevel Level, string Source, string Message);

/// <summary>The library's version and log.</summary>
public static unsafe class ZekitLibrary
{
    private static readonly object s_lock = new();
    private static GCHandle s_handler;
    private static ExceptionDispatchInfo? s_handlerFault;

    // A driver may log while the process exits, when .NET can no longer be entered.
    static ZekitLibrary() => AppDomain.CurrentDomain.ProcessExit += (_, _) => zekit_log_set_callback(null, null);

    /// <summary>The version of the native library, such as "0.1.0".</summary>
    public static string Version => Text(zekit_version());

    /// <summary>Sets how much is logged, in place of ZEKIT_LOG.</summary>
    public static void SetLogLevel(ZekitLogLevel level) => Check(zekit_log_set_level(level.Name()));

    /// <summary>
    /// Sends the log to <paramref name="handler"/>, or with null to its file or the console again. The handler runs
    /// on any thread, one message at a time, and may not call zekit. What it throws is thrown by the next call to
    /// zekit that returns.
    /// </summary>
    public static void SetLogHandler(Action<ZekitLogEntry>? handler)
    {
        lock (s_lock)
        {
            GCHandle next = handler is null ? default : GCHandle.Alloc(handler);
            ZekitStatus status = zekit_log_set_callback(handler is null ? null : &OnMessage, (void*)(nint)next);
            if (status == ZekitStatus.Ok)
            {
                (s_handler, next) = (next, s_handler);
            }
            if (next.IsAllocated)
            {
                next.Free();
            }
            Check(status);
        }
    }

    internal static void ThrowHandlerFault()
    {
        if (s_handlerFault is not null)
        {
            Interlocked.Exchange(ref s_handlerFault, null)?.Throw();
        }
    }

    [UnmanagedCallersOnly]
    private static void OnMessage(void* userData, byte* level, byte* source, byte* message)
    {
        try
        {
            var handler = (Action<ZekitLogEntry>)GCHandle.FromIntPtr((nint)userData).Target!;
            handler(new(Parse<ZekitLogLevel>(level), Text(source), Text(message)));
        }
        catch (Exception exception)
        {
            Interlocked.CompareExchange(ref s_handlerFault, ExceptionDispatchInfo.Capture(exception), null);
        }
    }
}
