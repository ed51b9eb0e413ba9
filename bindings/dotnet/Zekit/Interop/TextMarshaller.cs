using System.Runtime.InteropServices.Marshalling;

namespace Zekit.Interop;

/// <summary>Passes UTF-8, and refuses a NUL, at which C would silently cut a formula or a path short.</summary>
[CustomMarshaller(typeof(string), MarshalMode.ManagedToUnmanagedIn, typeof(TextMarshaller))]
internal unsafe ref struct TextMarshaller
{
    private Utf8StringMarshaller.ManagedToUnmanagedIn _utf8;

    public static int BufferSize => Utf8StringMarshaller.ManagedToUnmanagedIn.BufferSize;

    public void FromManaged(string? text, Span<byte> buffer)
    {
        if (text.AsSpan().Contains('\0'))
        {
            throw new ArgumentException("Text for zekit cannot contain a NUL character.");
        }
        _utf8.FromManaged(text, buffer);
    }

    public byte* ToUnmanaged() => _utf8.ToUnmanaged();

    public void Free() => _utf8.Free();
}
