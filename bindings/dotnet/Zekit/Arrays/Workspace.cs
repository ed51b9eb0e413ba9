namespace Zekit;

/// <summary>
/// Runs operations on arrays, and keeps their scratch for the next call. Threads may use it at once.
/// </summary>
/// <remarks>
/// An operation takes arrays and returns a new one, or writes to a span or a buffer of yours. Elements are floats,
/// doubles, or integers of 32 or 64 bits. A matrix in a span or a buffer is its rows, one after another.
/// </remarks>
public sealed unsafe partial class Workspace : NativeObject
{
    // Calls fail once their queue or recording is freed, so the collector must not do that.
    private NativeObject? _destination;

    /// <summary>Makes a workspace. Without a device, each call runs wherever it should finish first.</summary>
    public Workspace(Device? device = null)
        : this(Made(zekit_workspace_new(Device.HandleOf(device), out var workspace), workspace))
    {
    }

    private Workspace(WorkspaceHandle handle) : base(handle)
    {
    }

    /// <summary>The workspace that the whole process shares.</summary>
    public static Workspace Default { get; } = new(new WorkspaceHandle());

    /// <summary>The queue that calls on buffers add their work to. With null, they wait for it.</summary>
    public DeviceQueue? Queue
    {
        get => _destination as DeviceQueue;
        set
        {
            if (value == DeviceQueue.Default)
            {
                throw new ArgumentException("A workspace needs a queue of one device, not the default.", nameof(value));
            }
            Check(zekit_workspace_set_queue(Handle, (value ?? DeviceQueue.Default).Handle));
            _destination = value;
        }
    }

    /// <summary>The recording that calls add their work to, in place of a queue. It takes only buffers.</summary>
    public Recording? Recording
    {
        get => _destination as Recording;
        set
        {
            Check(zekit_workspace_set_recording(Handle, value is null ? new() : Recording.HandleOf(value)));
            _destination = value;
        }
    }

    /// <summary>The memory that it keeps for later calls.</summary>
    public long ScratchBytes
    {
        get
        {
            nint bytes;
            Check(zekit_workspace_scratch_bytes(Handle, &bytes));
            return bytes;
        }
    }

    private WorkspaceHandle Handle => Live<WorkspaceHandle>();

    /// <summary>Frees that memory, and lets go of the GPUs that it opened by itself.</summary>
    public void ReleaseScratch() => Check(zekit_workspace_release(Handle));
}
