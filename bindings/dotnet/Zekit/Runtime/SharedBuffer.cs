using System.Buffers;

namespace Zekit;

/// <summary>
/// A buffer whose elements the host can use in place. The garbage collector cannot see a span of them, so once one
/// has been taken, only <see cref="NativeObject.Dispose"/> frees the memory.
/// </summary>
public sealed unsafe class SharedBuffer<T> : DeviceBuffer<T> where T : unmanaged
{
    private readonly object _lock = new();
    private ViewHandle? _view;

    internal SharedBuffer(BufferHandle handle, long length) : base(handle, length)
    {
    }

    /// <summary>
    /// Waits for work on the buffer, and gives its elements. Leave them alone while later work uses the buffer, and
    /// after it is disposed of.
    /// </summary>
    public Span<T> AsSpan() => AsSpan(0, WholeLength);

    /// <inheritdoc cref="AsSpan()"/>
    public Span<T> AsSpan(long start, int length)
    {
        CheckRange(start, length);
        return new(Map() + start, length);
    }

    /// <summary>As <see cref="AsSpan()"/>, for async code. Using it after the buffer's disposal throws.</summary>
    public Memory<T> AsMemory() => AsMemory(0, WholeLength);

    /// <inheritdoc cref="AsMemory()"/>
    public Memory<T> AsMemory(long start, int length)
    {
        CheckRange(start, length);
        return new Window(this, Map() + start, length).Memory;
    }

    private int WholeLength => Length <= int.MaxValue
        ? (int)Length
        : throw new InvalidOperationException($"A span cannot hold {Length} elements. Give a start and a length.");

    private protected override void OnDisposing()
    {
        lock (_lock)
        {
            if (_view is { IsClosed: false } view)
            {
                _view = null;
                view.DangerousRelease();
                view.Dispose();
            }
        }
    }

    /// <summary>Mapping is what waits for the work, so it is done each time. The address never changes.</summary>
    private T* Map()
    {
        void* address;
        Check(zekit_buffer_map(Handle, out ViewHandle view, &address));
        lock (_lock)
        {
            if (_view is null)
            {
                // This reference outlasts the finalizer, and is not taken if Dispose came first.
                _ = Handle;
                bool isKept = false;
                view.DangerousAddRef(ref isKept);
                _view = view;
                return (T*)address;
            }
        }
        view.Dispose();
        return (T*)address;
    }

    private sealed class Window(SharedBuffer<T> buffer, T* address, int length) : MemoryManager<T>
    {
        private readonly ViewHandle _view = buffer._view ?? throw new ObjectDisposedException(buffer.GetType().Name);

        public override Span<T> GetSpan()
        {
            _ = buffer.Handle;
            return new(address, length);
        }

        public override MemoryHandle Pin(int elementIndex = 0)
        {
            _ = GetSpan()[elementIndex..];
            bool isPinned = false;
            _view.DangerousAddRef(ref isPinned);
            return new(address + elementIndex, pinnable: this);
        }

        public override void Unpin() => _view.DangerousRelease();

        protected override void Dispose(bool disposing)
        {
        }
    }
}
